import { writeFiles } from '../../test/temporary.ts';
import { expect, test } from './app.ts';

// Electron's Node is older than the one that the other tests run on, and has time zones of its own.
test('the app’s timer wakes a schedule whose folder has changed', async ({ computer }) => {
  const { call } = await computer.open();
  const when = { kind: 'cron', cron: '0 9 * * 1-5' };
  const { inWords, times } = await call('schedules.times', { when, zone: 'Asia/Kathmandu', count: 1 });
  expect([inWords.slice(0, 8), new Date(times[0]).toISOString().slice(11, 16)]).toEqual(['At 09:00', '03:15']);

  const gate = { kind: 'folder', path: computer.folder };
  const { id } = await call('schedules.create', { name: 'Inbox', text: 'File it.', when, gate, paused: true });
  writeFiles(computer.folder, { 'bill.txt': 'Pay me' });
  await call('schedules.update', { id, paused: false, when: { kind: 'once', at: Date.now() + 2000 } });
  await expect.poll(() => computer.claude.rawRequests.join()).toContain('new: bill.txt');
});
