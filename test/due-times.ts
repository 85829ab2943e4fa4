// Works out due times by watching a wall clock, five minutes at a time. It shares no code with Yabby or its cron library.
const STEP = 5 * 60_000;

const wallClocks = new Map();

/** For each step, what a clock in the zone shows, as if that were UTC. */
function wallClock(timeZone, start, end) {
  const key = [timeZone, start, end].join();
  if (!wallClocks.has(key)) {
    const { format } = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' });
    const shown = (_, index) => Date.parse(`${format(start + index * STEP).replace(' ', 'T')}Z`);
    wallClocks.set(key, Array.from({ length: (end - start) / STEP + 1 }, shown));
  }
  return wallClocks.get(key);
}

/** A set hour is due when the wall clock first reaches it. With no `hours`, it is due whenever the clock shows the minute. */
export function dueTimes({ at, every, zone, minutes, hours, days, weekdays }, start, end) {
  if (at) return [at];
  if (every)
    return Array.from({ length: (end - start) / 60_000 / every }, (_, index) => start + (index + 1) * every * 60_000);
  function matches(wall) {
    if (!minutes.includes((wall / 60_000) % 60)) return false;
    const date = new Date(wall);
    return [
      [hours, date.getUTCHours()],
      [days, date.getUTCDate()],
      [weekdays, date.getUTCDay()],
    ].every(([wanted, value]) => wanted?.includes(value) ?? true);
  }
  const walls = wallClock(zone, start, end);
  const due = [];
  let reached = walls[0];
  for (let index = 1; index < walls.length; index++) {
    let isDue = !hours && matches(walls[index]);
    for (; reached < walls[index]; reached += STEP) isDue ||= hours && matches(reached + STEP);
    if (isDue) due.push(start + index * STEP);
  }
  return due;
}
