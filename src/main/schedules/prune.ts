import { setImmediate } from 'node:timers/promises';
import type { Parts } from './parts.ts';
import { DAY } from './times.ts';

const ENTRIES_KEPT = 1000;
const CONVERSATIONS_KEPT = 30;

/** Keeps what a schedule stores from growing for ever. A run that the owner took up as a conversation stays. */
export async function pruneRuns({ clock, conversations, files, journal, schedules }: Parts): Promise<void> {
  for (const { id } of journal.all<{ id: string }>('SELECT id FROM schedules')) {
    const sql = `DELETE FROM occurrences WHERE schedule_id = @id AND ended_at < @before
      AND id <= (SELECT id FROM occurrences WHERE schedule_id = @id ORDER BY id DESC LIMIT 1 OFFSET ${ENTRIES_KEPT})`;
    journal.commitLightly(() => journal.run(sql, { id, before: clock.now() - 30 * DAY }));
    await setImmediate();
  }
  const old = journal.all<{ id: number; place: number; scheduleId: string }>(
    `SELECT id, scheduleId, row_number() OVER (PARTITION BY scheduleId ORDER BY id DESC) AS place
     FROM (SELECT id, updated_at, substr(key, 10, instr(substr(key, 10), ':') - 1) AS scheduleId
       FROM conversations WHERE key GLOB 'schedule:*:*') WHERE updated_at < ?`,
    clock.now() - DAY,
  );
  const inUse = "SELECT 1 FROM runs WHERE conversation_id = ? AND (origin != 'schedule' OR ended_at IS NULL)";
  for (const { id, place, scheduleId } of old) {
    if (
      !conversations.findById(id) ||
      (place <= CONVERSATIONS_KEPT && schedules.find(scheduleId)) ||
      journal.get(inUse, id)
    )
      continue;
    const family = [id, ...conversations.delegatedFrom(id)];
    journal.commitLightly(() => {
      for (const each of family) conversations.delete(conversations.get(each));
    });
    await files.delete(id);
  }
}
