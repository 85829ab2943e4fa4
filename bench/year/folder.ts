import { randomUUID } from 'node:crypto';
import Database from 'better-sqlite3';
import { call } from '../../src/contract/call.ts';
import { openCore } from '../../src/main/compose.ts';
import { Logs } from '../../src/main/logs/logs.ts';
import { Redactor } from '../../src/main/secrets/redactor.ts';
import { DAY, prose } from '../../test/first-schema.ts';

export const SIZES = {
  new: { conversations: 2, messages: 20, long: 10, memories: 20, tasks: 20, schedules: 1, logLines: 20 },
  year: { conversations: 5000, messages: 5e5, long: 1e4, memories: 1e4, tasks: 1e4, schedules: 30, logLines: 1e6 },
};

/** What the first schema had no tables for. Nine tasks in ten are done, and each schedule has run every eight hours. */
export async function addUnattendedWork(env, size) {
  const core = await openCore({ host: 'command', env });
  const files = Array.from({ length: size.tasks }, (_, at) => ({
    name: `${at % 10 ? 'completed' : 'pending'}/${at}.json`,
    content: {
      task: prose(at),
      priority: at % 4,
      messages: [{ from: 'worker', content: prose(at + 1) }],
      result: at % 10 ? { status: 'success', summary: prose(at + 2) } : undefined,
    },
  }));
  await call(core, 'tasks.import', { files });
  for (let at = 0; at < size.schedules; at++) {
    await call(core, 'schedules.create', {
      name: `Check ${at}`,
      when: { kind: 'every', minutes: 480 },
      text: prose(at),
    });
  }
  await core.close();

  const database = new Database(core.paths.database);
  const schedules = database.prepare('SELECT id FROM schedules WHERE job IS NULL').pluck().all();
  const add =
    database.prepare(`INSERT INTO occurrences (schedule_id, state, due_at, last_due_at, times, run_id, result, ended_at)
    VALUES (@id, 'done', @at, @at, 1, @run, @result, @at)`);
  database.transaction(() => {
    for (let back = Math.ceil(size.tasks / 9); back > 0; back--) {
      const [at, result] = [Date.now() - (back * DAY) / 3, prose(back)];
      for (const id of schedules) add.run({ id, at, result, run: randomUUID() });
    }
  })();
  database.exec('UPDATE routine SET round_since = 0').close();
}

export async function writeLogs(folder, count) {
  let time = Date.now() - 365 * DAY;
  const logs = new Logs({ folder, redactor: new Redactor(), clock: { now: () => time } });
  const areas = ['runs', 'tools', 'network', 'models'].map((area) => logs.for(area));
  for (let line = 0; line < count; line++) {
    time += Math.floor((365 * DAY) / count);
    const level = line % 5000 === 0 ? 'error' : line % 3 ? 'info' : 'debug';
    areas[line % areas.length][level]('A step ended', { step: line, ms: line % 900 });
    // A list waits for the disk.
    if (line % 10_000 === 0) await logs.list({ level: 'debug', limit: 1 });
  }
  await logs.close();
}
