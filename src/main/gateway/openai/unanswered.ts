import { hash, randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import path from 'node:path';

/** OpenAI's clients wait ten minutes for each of three attempts. */
const KEEP_MS = 60 * 60_000;

const digestOf = (text: string) => hash('sha256', text).slice(0, 32);

/**
 * Gives a repeated request the id of its first attempt, so that the turn runs once. OpenAI's clients repeat a request
 * after a time-out or a broken connection, with a count of attempts but no key. So each of their requests leaves an
 * empty file until it is answered, which also outlasts a crash.
 */
export class Unanswered {
  readonly #folder: string;
  readonly #connected = new Set<string>();

  constructor(folder: string) {
    this.#folder = folder;
    mkdirSync(folder, { recursive: true });
    this.#recent();
  }

  idFor(request: IncomingMessage, body: unknown, response: ServerResponse): string {
    const key = request.headers['idempotency-key'];
    const retries = request.headers['x-stainless-retry-count'];
    if (!key && retries === undefined) return randomUUID();
    const content = digestOf(JSON.stringify(body));
    // A key that comes again with another question must not get the first one's answer.
    if (key) return digestOf(`${key} ${content}`);

    const attempts = Number(retries) > 0 ? this.#recent().filter((name) => name.startsWith(content)) : [];
    const name = attempts.find((each) => !this.#connected.has(each)) ?? attempts[0] ?? `${content}.${randomUUID()}`;
    const file = path.join(this.#folder, name);
    writeFileSync(file, '');
    this.#connected.add(name);
    response.on('finish', () => rmSync(file, { force: true }));
    response.on('close', () => this.#connected.delete(name));
    return path.extname(name).slice(1);
  }

  /** Newest first. Older ones are removed. */
  #recent(): string[] {
    const files = readdirSync(this.#folder).map((name) => {
      return { name, age: Date.now() - statSync(path.join(this.#folder, name)).mtimeMs };
    });
    for (const { name, age } of files) if (age > KEEP_MS) rmSync(path.join(this.#folder, name));
    return files
      .filter(({ age }) => age <= KEEP_MS)
      .sort((one, other) => one.age - other.age)
      .map(({ name }) => name);
  }
}
