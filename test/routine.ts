import { fakeClock } from './clock.ts';
import { startRemembering } from './memory.ts';
import { until } from './until.ts';

export const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

/** Yabby at noon on 2027-01-15, on a clock that the test moves. */
export async function startRoutine(t, options) {
  const clock = fakeClock();
  const yabby = await startRemembering(t, { clock, ...options });
  const history = async (id) => (await yabby.call('schedules.history', { id, limit: 1000 })).occurrences;
  return Object.assign(yabby, {
    clock,
    history,
    /** Lets time pass in steps, and waits at each for what the schedule then does. Returns its newest entry. */
    async pass(id, milliseconds, step = milliseconds) {
      const newest = async () => (await yabby.call('schedules.history', { id, limit: 1 })).occurrences[0];
      for (let passed = 0; passed < milliseconds; passed += step) {
        clock.advance(step);
        await until(async () => {
          const entry = await newest();
          return !entry || entry.endedAt !== null || entry.retryAt > clock.now();
        }, 60_000);
      }
      return newest();
    },
  });
}
