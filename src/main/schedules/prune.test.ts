import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DAY, every, HOUR, startScheduling } from '../../../test/schedules.ts';
import { until } from '../../../test/until.ts';

test('old runs lose their conversations and keep their results, unless the owner took one up', async (t) => {
  const { yabby, add, clock, pass, history } = await startScheduling(t);
  const job = await add({ when: every(60), deliver: { to: 'history' } });
  await add({ does: 'remind', when: { kind: 'once', at: clock.now() + HOUR } });
  for (let run = 0; run < 33; run++) await pass(HOUR);
  await yabby.ask('Tell me more.', { sessionKey: (await history(job))[0].sessionKey });
  await yabby.call('schedules.update', { id: job.id, paused: true });
  await pass(40 * DAY);

  t.mock.timers.enable({ apis: ['setTimeout'] });
  await yabby.restart();
  t.mock.timers.tick(60_000);
  t.mock.timers.reset();
  const kept = async () => (await history(job)).map(({ sessionKey }) => sessionKey !== null);
  await until(async () => (await kept()).filter(Boolean).length === 31);
  assert.deepEqual((await kept()).slice(0, 4), [true, false, false, true]);
  assert.deepEqual([(await history(job))[1].result, (await yabby.call('schedules.list')).length], ['OK', 1]);
});
