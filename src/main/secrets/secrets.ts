import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { toProblem, YabbyError } from '../../contract/errors.ts';
import { type SecretName, secretName } from '../../contract/settings.ts';
import type { SecretSource, SecretsState } from '../../contract/status.ts';
import type { Journal } from '../journal/journal.ts';
import type { SettingsStore } from '../settings/settings.ts';
import type { Environment } from '../system/paths.ts';
import { keychain } from './keychain.ts';
import type { Redactor } from './redactor.ts';

/** Each is also the name of its systemd credential. */
const VARIABLES: Record<SecretName, string> = {
  anthropic: 'ANTHROPIC_API_KEY',
  tavily: 'TAVILY_API_KEY',
  brave: 'BRAVE_API_KEY',
};

const LOOKS_SECRET = /(?:API_?KEY|ACCESS_KEY|TOKEN|SECRET|PASSWORD|PASSWD)$/i;
const privateFile = z.partialRecord(secretName, z.string());

interface Dependencies {
  env: Environment;
  file: string;
  journal: Journal;
  settings: SettingsStore;
  redactor: Redactor;
}

/** Keys come from the environment, systemd credentials, the private file or the keychain, in that order. */
export class Secrets {
  readonly #with: Dependencies;
  readonly #fromKeychain = new Map<string, Promise<string | null>>();
  #inFile: z.infer<typeof privateFile>;

  constructor(dependencies: Dependencies) {
    this.#with = dependencies;
    this.#inFile = readPrivateFile(dependencies.file);
    for (const [name, value] of Object.entries(dependencies.env)) {
      if (value && LOOKS_SECRET.test(name)) dependencies.redactor.add(value);
    }
    for (const name of secretName.options) dependencies.redactor.add(this.#outsideKeychain(name)?.value ?? '');
  }

  /** Needs no keychain, so it never makes the system ask for a password. */
  sourceOf(name: SecretName): SecretSource | null {
    return this.#outsideKeychain(name)?.source ?? (this.#account(name) ? 'keychain' : null);
  }

  async get(name: SecretName): Promise<string | null> {
    const value = this.#outsideKeychain(name)?.value;
    if (value) return value;
    const account = this.#account(name);
    return account ? this.#readKeychain(account) : null;
  }

  /** Lets the redactor learn the keys in the keychain. One that cannot be read fails where it is needed. */
  async learnAll(): Promise<void> {
    const entries = this.#with.journal.all<{ account: string }>('SELECT account FROM keychain_entries');
    await Promise.allSettled(entries.map(({ account }) => this.#readKeychain(account)));
  }

  async set(name: SecretName, value: string): Promise<void> {
    const { journal, redactor, settings } = this.#with;
    this.#refuseIfProvided(name);
    redactor.add(value);
    if (settings.current.secretStore === 'file') {
      this.#writeFile({ ...this.#inFile, [name]: value });
    } else {
      const account = this.#account(name) ?? `${name}-${randomUUID()}`;
      await keychain.write(account, value);
      journal.run('INSERT OR REPLACE INTO keychain_entries VALUES (?, ?)', name, account);
      this.#fromKeychain.set(account, Promise.resolve(value));
      this.#writeFile({ ...this.#inFile, [name]: undefined });
    }
    journal.publish('stale', { topic: 'secrets' });
  }

  async delete(name: SecretName): Promise<void> {
    this.#refuseIfProvided(name);
    this.#writeFile({ ...this.#inFile, [name]: undefined });
    const account = this.#account(name);
    if (account) await keychain.remove(account);
    this.#with.journal.run('DELETE FROM keychain_entries WHERE name = ?', name);
    this.#with.journal.publish('stale', { topic: 'secrets' });
  }

  async state(): Promise<SecretsState> {
    const sources = Object.fromEntries(secretName.options.map((name) => [name, this.sourceOf(name)]));
    return {
      keychain: await keychain.read('probe').then(
        () => ({ available: true }),
        (error) => ({ available: false, reason: toProblem(error).message }),
      ),
      sources: sources as SecretsState['sources'],
    };
  }

  #outsideKeychain(name: SecretName): { source: SecretSource; value: string } | undefined {
    const { env } = this.#with;
    const variable = env[VARIABLES[name]]?.trim();
    if (variable) return { source: 'environment', value: variable };
    const credential = env.CREDENTIALS_DIRECTORY && path.join(env.CREDENTIALS_DIRECTORY, VARIABLES[name]);
    if (credential && existsSync(credential))
      return { source: 'systemd', value: readFileSync(credential, 'utf8').trim() };
    const value = this.#inFile[name];
    return value ? { source: 'file', value } : undefined;
  }

  #refuseIfProvided(name: SecretName) {
    const source = this.sourceOf(name);
    if (source !== 'environment' && source !== 'systemd') return;
    const where = source === 'systemd' ? 'a systemd credential' : 'the environment';
    throw new YabbyError(
      'conflict',
      `This key comes from ${VARIABLES[name]} in ${where}. Change it there and restart.`,
    );
  }

  #account(name: SecretName) {
    return this.#with.journal.get<{ account: string }>('SELECT account FROM keychain_entries WHERE name = ?', name)
      ?.account;
  }

  async #readKeychain(account: string) {
    const reading = this.#fromKeychain.get(account) ?? keychain.read(account);
    this.#fromKeychain.set(account, reading);
    try {
      const value = await reading;
      this.#with.redactor.add(value ?? '');
      return value;
    } catch (error) {
      // The user may unlock the keychain and try again.
      this.#fromKeychain.delete(account);
      throw error;
    }
  }

  #writeFile(keys: z.infer<typeof privateFile>) {
    const { file } = this.#with;
    if (Object.values(keys).some(Boolean)) {
      writeFileSync(`${file}.new`, JSON.stringify(keys), { mode: 0o600, flush: true });
      renameSync(`${file}.new`, file);
    } else {
      rmSync(file, { force: true });
    }
    this.#inFile = keys;
  }
}

function readPrivateFile(file: string) {
  try {
    return existsSync(file) ? privateFile.parse(JSON.parse(readFileSync(file, 'utf8'))) : {};
  } catch (error) {
    // A parser's own message would quote the keys.
    throw new YabbyError('failed', `${file} cannot be read as a file of keys. Delete it and enter them again.`, {
      cause: error,
    });
  }
}
