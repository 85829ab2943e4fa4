import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { forbiddenPaths } from '../src/main/permissions/protected-paths.ts';
import { Sandbox } from '../src/main/sandbox/sandbox.ts';
import { pathsIn } from '../src/main/system/paths.ts';
import { cleanEnvironment } from './environment.ts';
import { temporaryFolder, writeFiles } from './temporary.ts';

/**
 * The real sandbox alone, with a new `home` and one writable `folder` in it. `run` takes what `runConfined` does,
 * with the parts of `access` among them. No name is looked up unless the test gives a `lookup`.
 */
export function openSandbox(t, { home: files = {}, env: extra = {}, ...outside } = {}) {
  const home = temporaryFolder(files);
  const paths = pathsIn(path.join(home, '.local/share/yabby'), home);
  const folder = path.join(home, 'project');
  const scratch = path.join(paths.scratch, '1');
  writeFiles(home, { 'project/notes.txt': 'notes\n', '.local/share/yabby/yabby.db': 'canary\n' });
  const env = cleanEnvironment({ HOME: home, ...(typeof extra === 'function' ? extra(home) : extra) });

  const logged = [];
  const write = (message, fields) => logged.push({ message, ...fields });
  const log = { debug: write, info: write, warn: write, error: write };
  const sandbox = new Sandbox({
    paths,
    env,
    log,
    networkLog: log,
    forbidden: forbiddenPaths(paths),
    isOffline: () => false,
    proxyFor: async () => null,
    lookup: (name) => Promise.reject(new Error(`getaddrinfo ENOTFOUND ${name}`)),
    ...outside,
  });
  t.after(() => sandbox.close());

  const running = (command, given) => ({
    command,
    folder,
    timeoutMs: 60_000,
    signal: new AbortController().signal,
    begin() {},
    progress() {},
    ...given,
  });
  const run = (command, { readable = [folder], writable = [folder], locked = [], ...given } = {}) =>
    sandbox.runConfined({
      access: { scratch, readable, writable, locked },
      network: { hosts: [], privateHosts: [] },
      ...running(command, given),
    });
  const runOutside = (command, { withKeys = true, ...given } = {}) =>
    sandbox.runUnconfined(running(command, given), { withKeys });
  return { sandbox, home, folder, scratch, paths, logged, run, runOutside };
}

/** The command lines of the live processes that were started with this home folder. Linux only. */
export const processesOf = (home) =>
  readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((id) => {
      try {
        if (!readFileSync(`/proc/${id}/environ`, 'utf8').includes(`HOME=${home}\0`)) return [];
        return readFileSync(`/proc/${id}/cmdline`, 'utf8').replaceAll('\0', ' ').trim();
      } catch {
        // It has ended, or is another user's.
        return [];
      }
    });
