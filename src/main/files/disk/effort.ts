const MAIN_THREAD = { milliseconds: 25, bytes: 4 * 2 ** 20 };

let allowance: { until: number; bytes: number } | null = null;

export class TooMuchForMainThread extends Error {}

/** Jobs call this before each piece of work. In a worker it does nothing. */
export function spend(bytes = 0): void {
  if (!allowance) return;
  allowance.bytes -= bytes;
  if (allowance.bytes < 0 || performance.now() > allowance.until) throw new TooMuchForMainThread();
}

/** Null if the work proves too much to do here. */
export function briefly<Value>(work: () => Value): { value: Value } | null {
  allowance = { until: performance.now() + MAIN_THREAD.milliseconds, bytes: MAIN_THREAD.bytes };
  try {
    return { value: work() };
  } catch (error) {
    if (error instanceof TooMuchForMainThread) return null;
    throw error;
  } finally {
    allowance = null;
  }
}

/** Lets a long loop on the main thread give way: `if (pace.due) await pace.rest()`. */
export class Pace {
  #since = performance.now();

  get due(): boolean {
    return performance.now() - this.#since > MAIN_THREAD.milliseconds;
  }

  async rest(): Promise<void> {
    await new Promise(setImmediate);
    this.#since = performance.now();
  }
}
