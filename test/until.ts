import { setTimeout } from 'node:timers/promises';

/** Polls until `check` gives something truthy, and returns that. */
export async function until(check, timeout = 20_000) {
  const deadline = Date.now() + timeout;
  for (;;) {
    const value = await check();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${check}`);
    await setTimeout(10);
  }
}
