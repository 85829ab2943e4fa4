import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Writable } from 'node:stream';
import { createStream } from 'rotating-file-stream';
import type { Result, ValidParams } from '../../contract/methods.ts';
import type { LogLevel, LogLine } from '../../contract/status.ts';
import type { Journal } from '../journal/journal.ts';
import type { Redactor } from '../secrets/redactor.ts';
import type { Clock } from '../system/clock.ts';
import { codeOf } from '../system/error-code.ts';
import type { Log } from '../system/log.ts';

const LEVELS: LogLevel[] = ['debug', 'info', 'warn', 'error'];
const OLD_FILES = 9;
const FOLLOW_MS = 60_000;

const fileName = (age: number) => (age ? `yabby.${age}.jsonl` : 'yabby.jsonl');

/** Lines are numbered by time, so that a cursor holds across rotations and restarts. */
type StoredLine = LogLine & { n: number };

interface Dependencies {
  folder: string;
  journal: Journal;
  redactor: Redactor;
  clock: Clock;
}

/** JSON lines in ten files of 2 MB, newest in `yabby.jsonl`. */
export class Logs {
  readonly #with: Dependencies;
  readonly #stream: Writable;
  #lastNumber = 0;
  #followedUntil = 0;
  #written: Promise<unknown> = Promise.resolve();

  constructor(dependencies: Dependencies) {
    this.#with = dependencies;
    this.#stream = createStream((age) => fileName(Number(age)), {
      path: dependencies.folder,
      size: '2M',
      rotate: OLD_FILES,
      mode: 0o600,
    });
    this.#stream.on('error', (error) => console.error(`Yabby cannot write its log: ${error.message}`));
  }

  for(area: string): Log {
    const at = (level: LogLevel) => (message: string, fields?: Record<string, unknown>) =>
      this.#write({ time: this.#with.clock.now(), level, area, message, fields: fields ?? {} });
    return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
  }

  async list(filter: ValidParams<'logs.list'>): Promise<Result<'logs.list'>> {
    if (filter.follow) this.#followedUntil = this.#with.clock.now() + FOLLOW_MS;
    await this.#written;
    const query = JSON.stringify(filter.query?.toLowerCase() ?? '').slice(1, -1);
    const levels = LEVELS.slice(LEVELS.indexOf(filter.level));
    const lines: LogLine[] = [];
    const ofLevel = new RegExp(`"level":"(?:${levels.join('|')})"`);
    // Of a whole file or a line. It is far quicker than parsing.
    const mayFit = (text: string) => ofLevel.test(text) && (!query || text.toLowerCase().includes(query));
    let before = Number(filter.cursor ?? Number.POSITIVE_INFINITY);
    for (let age = 0; age <= OLD_FILES; age++) {
      const file = await this.#read(age);
      for (const text of mayFit(file) ? file.split('\n').reverse() : []) {
        if (!mayFit(text)) continue;
        const stored = parse(text);
        if (!stored || stored.n >= before || !levels.includes(stored.level)) continue;
        if (filter.area && stored.area !== filter.area) continue;
        const { n, ...line } = stored;
        if (lines.length === filter.limit) return { lines, next: String(before) };
        lines.push(line);
        before = n;
      }
    }
    return { lines, next: null };
  }

  async close(): Promise<void> {
    await new Promise((resolve) => this.#stream.end(resolve));
  }

  #write(unredacted: LogLine) {
    if (!this.#stream.writable) return;
    const line = this.#with.redactor.redactAll(unredacted);
    this.#lastNumber = Math.max(this.#lastNumber + 1, line.time * 1000);
    const text = `${JSON.stringify({ ...line, n: this.#lastNumber })}\n`;
    // Handing a line to another thread takes longer than the rest of it, so the answer or request at hand goes first.
    this.#stream.cork();
    setImmediate(() => this.#stream.uncork());
    this.#written = new Promise((resolve) => this.#stream.write(text, resolve));
    if (line.time < this.#followedUntil) this.#with.journal.publish('log', line);
  }

  async #read(age: number): Promise<string> {
    try {
      return await readFile(path.join(this.#with.folder, fileName(age)), 'utf8');
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return '';
      throw error;
    }
  }
}

/** A crash can cut a line short. */
function parse(text: string): StoredLine | undefined {
  try {
    return text ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
