import { toProblem } from '../../contract/errors.ts';
import type { Indexing } from '../../contract/recall.ts';
import type { Journal } from '../journal/journal.ts';
import type { Clock } from '../system/clock.ts';
import type { Log } from '../system/log.ts';
import { characterBoundary } from '../system/shorten.ts';
import type { Ranked } from './rank.ts';
import type * as jobs from './recall.worker.ts';
import type { Thread } from './thread.ts';
import type { Passage } from './vectors.ts';
import type { WordSearch } from './word-index.ts';

/** A search waits this long for the model, which may have to load, and then goes by words alone. */
const QUERY_MS = 3000;
/** With more than this to embed, a query would queue behind them. */
const BUSY_ROWS = 100;
const BATCH_MS = 120_000;
const LOOK_AGAIN_MS = 60_000;

export interface Embedder {
  id: string;
  /** Changes with the model's weights. */
  version: string;
  embed(texts: string[], signal: AbortSignal): Promise<number[][]>;
}

export interface MeaningParts {
  journal: Journal;
  clock: Clock;
  log: Log;
  /** Asked before each use, since a local model may have been swapped for a cloud one. */
  localEmbedder(signal: AbortSignal): Promise<Embedder | undefined>;
}

/** Texts that are too long for the model are halved until they fit. */
async function embedFitting(embedder: Embedder, texts: string[], signal: AbortSignal): Promise<number[][]> {
  try {
    return texts.length > 0 ? await embedder.embed(texts, signal) : [];
  } catch (error) {
    const longest = Math.max(...texts.map((text) => text.length));
    if (toProblem(error).code !== 'context_full' || longest < 16) throw error;
    const halved = texts.map((text) => text.slice(0, characterBoundary(text, longest >> 1)));
    return embedFitting(embedder, halved, signal);
  }
}

/** Search by meaning, where Ollama has an embedding model. Indexing follows a search or an import, never the clock. */
export class Meanings {
  readonly #with: MeaningParts;
  readonly #thread: Thread<typeof jobs>;
  readonly #closing = new AbortController();
  #state: Indexing = { model: null, done: 0, total: 0, running: false, problem: null };
  #working: Promise<void> = Promise.resolve();
  #starting: Promise<void> | undefined;
  #lookedAt = Number.NEGATIVE_INFINITY;

  constructor(parts: MeaningParts, thread: Thread<typeof jobs>) {
    this.#with = parts;
    this.#thread = thread;
  }

  async nearest({ query, ...search }: WordSearch): Promise<Ranked[]> {
    const { journal, clock, localEmbedder, log } = this.#with;
    if (clock.now() - this.#lookedAt > LOOK_AGAIN_MS) void this.catchUp();
    const { running, done, total } = this.#state;
    if (running && total - done > BUSY_ROWS) return [];
    if (!query.trim() || !journal.get('SELECT 1 FROM recall_vectors LIMIT 1')) return [];
    try {
      const signal = this.#within(QUERY_MS);
      const embedder = await localEmbedder(signal);
      const [vector] = embedder ? await embedFitting(embedder, [query], signal) : [];
      return embedder && vector
        ? await this.#thread.run('nearest', { ...search, model: embedder.version, vector })
        : [];
    } catch (error) {
      log.warn('A search went by words alone', { reason: toProblem(error).message });
      return [];
    }
  }

  /** Resolves when the work has started, or there is none. It never rejects: a failure is the state's `problem`. */
  async catchUp(): Promise<Indexing> {
    this.#lookedAt = this.#with.clock.now();
    if (!this.#state.running) {
      this.#starting ??= this.#start()
        .catch((error) => this.#fail(error))
        .finally(() => (this.#starting = undefined));
    }
    await this.#starting;
    return this.#state;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#starting;
    await this.#working;
  }

  async #start() {
    const embedder = await this.#with.localEmbedder(this.#closing.signal).catch((error) => {
      // Having no Ollama is no fault.
      if (toProblem(error).code !== 'no_model') throw error;
    });
    if (!embedder) return this.#report({ model: null, done: 0, total: 0, problem: null });
    while (await this.#thread.run('dropOtherVectors', embedder.version)) this.#closing.signal.throwIfAborted();
    const { done, total } = await this.#thread.run('countEmbedded', null);
    this.#report({ model: embedder.id, done, total, running: done < total, problem: null });
    if (done < total) this.#working = this.#embedAll(embedder.version).catch((error) => this.#fail(error));
  }

  async #embedAll(model: string) {
    for (;;) {
      const signal = this.#within(BATCH_MS);
      const passages = await this.#thread.run('unembedded', null);
      if (passages.length === 0) return this.#report({ total: this.#state.done, running: false });
      const embedder = await this.#with.localEmbedder(signal);
      if (embedder?.version !== model) return this.#report({ running: false });
      const texts = passages.map(({ text }) => text).filter(Boolean);
      const vectors = await embedFitting(embedder, texts, signal);
      const embedded = passages.map((each): [Passage, number[]] => [each, (each.text && vectors.shift()) || []]);
      await this.#thread.run('saveVectors', { model, embedded });
      const done = this.#state.done + passages.length;
      this.#report({ done, total: Math.max(done, this.#state.total) });
    }
  }

  #within(milliseconds: number) {
    return AbortSignal.any([this.#closing.signal, AbortSignal.timeout(milliseconds)]);
  }

  #fail(error: unknown) {
    if (this.#closing.signal.aborted) return;
    const problem = toProblem(error).message;
    this.#with.log.warn('Indexing by meaning stopped', { reason: problem });
    this.#report({ running: false, problem });
  }

  #report(changes: Partial<Indexing>) {
    const before = JSON.stringify(this.#state);
    this.#state = { ...this.#state, ...changes };
    if (JSON.stringify(this.#state) !== before) this.#with.journal.publish('memory.indexing', this.#state);
  }
}
