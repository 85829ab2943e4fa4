import assert from 'node:assert/strict';
import { test } from 'node:test';
import { admit, startWithTelegram } from '../../../../test/channels.ts';
import { DAY } from '../../../../test/routine.ts';
import { BOT, groupOf, OWNER } from '../../../../test/telegram-server.ts';
import { until } from '../../../../test/until.ts';

const GROUP = groupOf(-100, 'Family');

test("the round reads neither a group nor what the owner forwards, and the heartbeat tells only the owner's chat", async (t) => {
  const { yabby, telegram, claude, clock, ask } = await startWithTelegram(t);
  await admit(telegram, GROUP);
  await ask(`@${BOT.username} GROUP words`, { chat: GROUP });
  await ask('My own words');
  await ask('FORWARDED words', { forward_origin: { type: 'hidden_user', sender_user_name: 'Someone', date: 1 } });
  claude.rawRequests.length = 0;
  clock.ahead += DAY;
  await yabby.call('rounds.run');
  assert.match(claude.rawRequests.join(), /My own words/);
  assert.doesNotMatch(claude.rawRequests.join(), /GROUP|FORWARDED/);

  await assert.rejects(yabby.call('heartbeat.set', { chat: 'telegram:-100' }), /only to your own chat/);
  await yabby.call('heartbeat.set', { chat: `telegram:${OWNER.id}`, checklist: 'Rain?' });
  claude.reply('It will rain.');
  await yabby.call('schedules.run', { id: 'heartbeat' });
  await until(() => telegram.textsTo(OWNER).includes('It will rain.'));
});
