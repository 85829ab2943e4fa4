import { setTimeout } from 'node:timers/promises';
import type { Hit, RecallKind } from '../../contract/recall.ts';
import type { Journal } from '../journal/journal.ts';
import type { Messages } from '../journal/messages.ts';
import type { Clock } from '../system/clock.ts';
import type { Paths } from '../system/paths.ts';
import { readHits } from './hits.ts';
import { KINDS, type Reader } from './shelves.ts';
import { Thread } from './thread.ts';
import type { WordIndex, WordSearch } from './word-index.ts';
import type * as wordJobs from './words.worker.ts';

/** Only the start of a longer query is read. */
const QUERY_CHARS = 4000;
const RETRY_MS = 50;

interface Dependencies {
  journal: Journal;
  messages: Messages;
  paths: Paths;
  clock: Clock;
}

export interface Search {
  query: string;
  limit: number;
  kinds?: RecallKind[];
  /** Set when a model is asking. */
  reader?: Omit<Reader, 'windowStart'>;
}

/** Finds things in conversations, imported messages and memories. */
export class Recall {
  readonly #with: Dependencies;
  readonly #words: Thread<typeof wordJobs>;
  #memories: Promise<WordIndex> | undefined;

  constructor(dependencies: Dependencies) {
    this.#with = dependencies;
    this.#words = new Thread('recall/words', dependencies.paths.database);
  }

  /** Adds a memory or replaces it. With no `agent`, every agent can recall it. */
  put(memory: { kind: 'memory'; ref: string | number; agent: string | null; time: number; text: string }): void {
    this.#with.journal.run(
      `INSERT INTO recall_memories (ref, agent, time, text) VALUES (:ref, :agent, :time, :text)
       ON CONFLICT (ref) DO UPDATE SET agent = :agent, time = :time, text = :text`,
      memory,
    );
  }

  remove(_kind: 'memory', ref: string | number): void {
    this.#with.journal.run('DELETE FROM recall_memories WHERE ref = ?', ref);
  }

  /** Best first. A search of memories alone is small enough for this thread. */
  async search({ query, limit, kinds = KINDS, reader }: Search): Promise<Hit[]> {
    const { journal, messages, clock } = this.#with;
    const small = kinds.every((kind) => kind === 'memory');
    const search: WordSearch = {
      query: query.slice(0, QUERY_CHARS),
      limit: limit * 2,
      kinds: [...new Set(kinds)],
      reader: reader && { ...reader, windowStart: small ? 0 : messages.windowStart(reader.conversationId) },
      now: clock.now(),
    };
    return readHits(journal, await (small ? this.#rankMemories(search) : this.#words.run('rank', search)), limit);
  }

  /** Afterwards, text that was deleted or rewritten is nowhere in the database's files. */
  async purge(): Promise<void> {
    while (!(await this.#words.run('emptyLog', null))) await setTimeout(RETRY_MS);
  }

  close(): Promise<void> {
    return this.#words.close();
  }

  async #rankMemories(search: WordSearch) {
    const { journal } = this.#with;
    if (!journal.get('SELECT 1 FROM recall_memories LIMIT 1')) return [];
    this.#memories ??= import('./word-index.ts').then(({ WordIndex }) => new WordIndex(journal));
    return (await this.#memories).rank(search);
  }
}
