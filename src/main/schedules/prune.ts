import { setImmediate } from 'node:timers/promises';
import { DAY } from '../system/clock.ts';
import type { Parts } from './parts.ts';

const DAYS_KEPT = 30;
const ENTRIES_KEPT = 1000;
const CONVERSATIONS_KEPT = 30;

async function pruneHistory({ clock, journal, schedules }: Parts) {
  const before = clock.now() - DAYS_KEPT * DAY;
  const long = `SELECT schedule_id AS id FROM occurrences GROUP BY schedule_id HAVING count(*) > ${ENTRIES_KEPT}`;
  for (const { id } of journal.all<{ id: string }>(long)) {
    const sql = `DELETE FROM occurrences WHERE schedule_id = @id AND ended_at < @before
      AND id <= (SELECT id FROM occurrences WHERE schedule_id = @id ORDER BY id DESC LIMIT 1 OFFSET ${ENTRIES_KEPT})`;
    journal.commitLightly(() => journal.run(sql, { id, before }));
    await setImmediate();
  }
  // One that was made with a key stays, or whatever made it would make it again.
  const delivered = `WHERE next_at IS NULL AND paused IS NULL AND key IS NULL AND reckoned_at < ?
    AND (SELECT state = 'done' AND ended_at < ? FROM occurrences WHERE schedule_id = schedules.id ORDER BY id DESC LIMIT 1)`;
  for (const { id } of schedules.where(delivered, before, before)) schedules.remove(id);
}

/** Keeps what schedules store from growing for ever. A run that the owner took up as a conversation stays. */
export async function pruneRuns(parts: Parts): Promise<void> {
  const { clock, conversations, files, journal, runs, schedules } = parts;
  await pruneHistory(parts);
  const old = journal.all<{ id: number; place: number; scheduleId: string }>(
    `SELECT id, scheduleId, row_number() OVER (PARTITION BY scheduleId ORDER BY id DESC) AS place
     FROM (SELECT id, updated_at, substr(key, 10, instr(substr(key, 10), ':') - 1) AS scheduleId
       FROM conversations WHERE key GLOB 'schedule:*:*') WHERE updated_at < ?`,
    clock.now() - DAY,
  );
  for (const { id, place, scheduleId } of old) {
    if (place <= CONVERSATIONS_KEPT && schedules.find(scheduleId)) continue;
    const family = [id, ...conversations.delegatedFrom(id)];
    const takenUp = journal.get("SELECT 1 FROM runs WHERE conversation_id = ? AND origin = 'chat'", id);
    if (takenUp || !conversations.findById(id) || family.some((each) => runs.activeIn(each))) continue;
    journal.commitLightly(() => {
      for (const each of family) conversations.delete(conversations.get(each));
    });
    for (const each of family) await files.delete(each);
  }
}
