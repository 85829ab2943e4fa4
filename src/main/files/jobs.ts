import { background } from '../system/background.ts';
import { briefly } from './disk/effort.ts';
import * as exported from './jobs.worker.ts';

type All = typeof exported;

const jobs: All = { ...exported };

/** Scanning, hashing and copying. */
export class Jobs {
  readonly threads = background<All>('files/jobs', 2);

  /**
   * Most jobs are over before a thread could start. So each begins here, and if it proves long it begins again on a
   * thread. A job must bear being run twice.
   */
  async run<Name extends keyof All>(name: Name, input: Parameters<All[Name]>[0], signal?: AbortSignal) {
    const job = jobs[name] as (input: unknown) => Awaited<ReturnType<All[Name]>>;
    const quick = briefly(() => job(input));
    return quick ? quick.value : this.threads.run(name, input, signal);
  }
}
