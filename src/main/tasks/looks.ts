import { DAY } from '../system/clock.ts';
import { shorten } from '../system/shorten.ts';
import type { TaskParts } from './parts.ts';

const MOST = 10;
const LONG_MS = DAY;

const STUCK = [
  ["state IN ('processing', 'in_review') AND asked = 'user'", 'It waits for an answer from the user.'],
  ["state = 'in_review' AND coalesce(started_at, created_at) < @before", 'It has waited a day for its review.'],
  [
    "state = 'pending' AND agent IS NULL AND blockers = 0 AND created_at < @before",
    'No worker has claimed it in a day.',
  ],
  ["state = 'processing' AND started_at < @before", 'It has been under way for a day.'],
];

/** For the heartbeat: open tasks that nothing is moving on. Its reader takes on `untrustedSource`. */
export function needingALook({ clock, rows }: TaskParts) {
  const found = STUCK.flatMap(([where, why = '']) =>
    rows
      .select(`WHERE ${where} AND NOT sealed LIMIT @most`, { before: clock.now() - LONG_MS, most: MOST })
      .map(({ id, title, untrustedSource }) => ({ id, title: shorten(title, 100), why, untrustedSource })),
  );
  return found.filter(({ id }, at) => found.findIndex((other) => other.id === id) === at).slice(0, MOST);
}
