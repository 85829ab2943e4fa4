/** A clock that starts at noon and never waits. `sleeps` holds each wait that was asked of it. */
export function fakeClock() {
  let now = new Date(2027, 0, 15, 12).getTime();
  const clock = {
    sleeps: [],
    now: () => now,
    advance(milliseconds) {
      now += milliseconds;
    },
    async sleep(milliseconds, signal) {
      signal?.throwIfAborted();
      clock.sleeps.push(milliseconds);
      now += milliseconds;
    },
  };
  return clock;
}
