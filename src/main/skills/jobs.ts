import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { type Problem, YabbyError } from '../../contract/errors.ts';
import { background } from '../system/background.ts';
import type * as worker from './jobs.worker.ts';
import { serveDownloads } from './sources/download.ts';

const PATIENCE_MINUTES = 5;

type Worker = typeof worker;
type Input<Name extends keyof Worker> = Parameters<Worker[Name]>[0];
type Value<Name extends keyof Worker> = Extract<Awaited<ReturnType<Worker[Name]>>, { value: unknown }>['value'];

/** Unpacking, hashing and merging, off the main thread. */
export class Jobs {
  readonly #threads = background<Worker>('skills/jobs', 2);

  async run<Name extends keyof Worker>(
    name: Name,
    input: Input<Name>,
    ports: MessagePort[] = [],
  ): Promise<Value<Name>> {
    const signal = AbortSignal.timeout(PATIENCE_MINUTES * 60_000);
    const outcome = (await this.#threads.run(name, input, signal, ports).catch((error) => {
      if (!signal.aborted) throw error;
      throw new YabbyError(
        'failed',
        `Reading the skills took more than ${PATIENCE_MINUTES} minutes, and was given up.`,
      );
    })) as { value: Value<Name> } | { problem: Problem };
    if ('problem' in outcome) throw new YabbyError(outcome.problem.code, outcome.problem.message);
    return outcome.value;
  }

  async stage(input: Omit<Input<'stage'>, 'port'>, send: typeof fetch) {
    const { port1, port2: port } = new MessageChannel();
    const downloads = new AbortController();
    serveDownloads(port1, send, downloads.signal);
    try {
      return await this.run('stage', { ...input, port }, [port]);
    } finally {
      downloads.abort();
      port1.close();
    }
  }

  close = () => this.#threads.close();
}
