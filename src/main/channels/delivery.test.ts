import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { nextCard, pairTelegram, startWithTelegram, stateOf, untilState } from '../../../test/channels.ts';
import { setUpComputer } from '../../../test/command.ts';
import { openSocket } from '../../../test/socket.ts';
import { OWNER, startTelegram } from '../../../test/telegram-server.ts';
import { until } from '../../../test/until.ts';
import { startWeb } from '../../../test/web-servers.ts';

import { restoreBackup } from '../database/backups-restore.ts';

const name = 'telegram';
const flooded = (seconds) => ({ code: 429, parameters: { retry_after: seconds } });
const TWO_PARTS = `${'a'.repeat(3000)}\n\n${'b'.repeat(3000)}`;
const initials = (telegram) => telegram.textsTo(OWNER).map((text) => text.slice(0, 3));

/** Every status that a client would have been shown. */
function watchStatus(yabby) {
  const seen = [];
  yabby.core.subscribe(
    async ({ payload }) => payload.topic === 'channels' && seen.push(await stateOf(yabby).catch(() => ({}))),
  );
  return seen;
}

test('it backs off from a rival, a flood limit and a drop, says why, and recovers', async (t) => {
  const { yabby, telegram, clock, ask } = await startWithTelegram(t);
  const seen = watchStatus(yabby);
  await until(() => telegram.polls === 1);
  telegram.fail('getUpdates', { code: 409, description: 'Conflict' }, flooded(9), 'drop', { code: 502 });
  clock.sleeps.length = 0;
  telegram.dropConnections();
  assert.equal(await ask('Hello'), 'OK');
  assert.deepEqual(clock.sleeps.slice(0, 5), [1000, 2000, 9000, 8000, 16_000]);
  const problems = seen.filter(({ state, retryAt }) => state === 'retrying' && retryAt).map(({ problem }) => problem);
  assert.match(problems.join(), /broke off.*Another program.*wait 9 seconds.*broke off.*502/);
  assert.equal((await stateOf(yabby)).state, 'connected');
});

test('a restart during a long poll leaves one poller, and a revoked token stops it with one alert', async (t) => {
  const { yabby, telegram, ask } = await startWithTelegram(t);
  const seen = watchStatus(yabby);
  await Promise.all([1, 2, 3].map(() => yabby.call('channels.switch', { name, on: true })));
  assert.equal(await ask('Hello'), 'OK');
  assert.ok(seen.length > 0 && seen.every(({ problem }) => !problem));

  telegram.token = '4242:a-new-token';
  telegram.dropConnections();
  assert.match((await untilState(yabby, 'failed')).problem, /does not know this bot token/);
  assert.deepEqual(
    (await yabby.call('alerts.list')).map(({ title }) => title),
    ['Telegram is not connected'],
  );
  await yabby.call('channels.save', { name, secret: telegram.token });
  assert.equal(await ask('Hello again'), 'OK');
  assert.deepEqual(await yabby.call('alerts.list'), []);
});

test('a redelivery, after a restart and /new too, is not answered twice', async (t) => {
  const { yabby, telegram, claude, ask } = await startWithTelegram(t);
  await ask('One');
  await ask('/new');
  await yabby.restart();
  telegram.redeliver();
  await ask('Two');
  assert.deepEqual([initials(telegram), claude.requests.length], [['OK', 'Thi', 'OK'], 2]);
});

test('a flood limit halfway through a reply is waited out, and no part repeats', async (t) => {
  const { telegram, claude, clock, ask } = await startWithTelegram(t);
  claude.reply(TWO_PARTS);
  telegram.fail('sendMessage', null, flooded(7));
  await ask('Go');
  assert.deepEqual([initials(telegram), clock.sleeps.includes(7000)], [['aaa', 'bbb'], true]);
});

test('a delivery that is unknown is shown as such, and goes again only when the owner says so', async (t) => {
  const { yabby, telegram, claude, ask, settled } = await startWithTelegram(t);
  claude.reply(TWO_PARTS);
  telegram.fail('sendMessage', null, 'drop');
  telegram.say('Go');
  const card = await nextCard(telegram, 'Send again');
  await yabby.restart();
  await ask('Still there?');
  assert.deepEqual(initials(telegram), ['aaa', 'A m', 'OK']);
  assert.equal((await yabby.call('channels.deliveries'))[0].state, 'unknown');
  assert.match((await yabby.call('alerts.list'))[0].title, /to you on Telegram may not have arrived/);

  const before = { ...card };
  await telegram.press(before, 'Send again');
  assert.match(await telegram.press(before, 'Send again'), /dealt with/);
  await settled();
  assert.deepEqual(initials(telegram), ['aaa', 'Dea', 'OK', 'bbb']);
  assert.deepEqual([await yabby.call('alerts.list'), await yabby.call('channels.deliveries')], [[], []]);
});

test('a chat that blocks the bot makes one alert, and the message is kept', async (t) => {
  const { yabby, telegram, settled } = await startWithTelegram(t);
  telegram.chats.get(OWNER.id).blocked = true;
  telegram.say('Go');
  await until(() => telegram.callsOf('sendMessage').length === 3);
  await settled();
  const [{ id, state, text, problem }, ...others] = await yabby.call('channels.deliveries');
  assert.deepEqual([state, text, others, (await yabby.call('alerts.list')).length], ['failed', 'OK', [], 1]);
  assert.match(problem, /blocked by the user/);
  await yabby.call('channels.discard', { id });
  assert.deepEqual(await yabby.call('alerts.list'), []);
});

test('a message that could not leave is sent by itself once Telegram is back', async (t) => {
  const { yabby, telegram, settled } = await startWithTelegram(t);
  await until(() => telegram.polls === 1);
  telegram.server.close();
  telegram.dropConnections();
  await untilState(yabby, 'retrying');
  await yabby.use('send_message', { text: 'Later' });
  await once(telegram.server.listen(new URL(telegram.url).port, '127.0.0.1'), 'listening');
  await settled();
  assert.deepEqual([telegram.textsTo(OWNER), await yabby.call('alerts.list')], [['Later'], []]);
});

test('its traffic takes the proxy, is logged without the token, and ends when Yabby goes offline', async (t) => {
  const web = await startWeb(t);
  const { yabby, telegram, ask } = await startWithTelegram(t, { ...web.options, paired: false });
  web.pages['http://telegram.test/*'] = (_, response, request) => telegram.handle(request, response);
  await pairTelegram(yabby, telegram, 'http://telegram.test');
  assert.equal(await ask('Read it', { document: telegram.file('text', 'a.txt') }), 'OK');
  assert.equal(web.requests.length, telegram.calls.length);

  await yabby.call('settings.update', { offline: true });
  assert.match((await untilState(yabby, 'off')).problem, /offline/);
  await until(() => telegram.polls === 0);
  await yabby.call('settings.update', { offline: false });
  assert.equal(await ask('Back?'), 'OK');
  const lines = JSON.stringify(await yabby.call('logs.list', { level: 'debug', limit: 1000 }));
  assert.ok(lines.includes('Request to telegram.test') && !/dummy-telegram|Read it/.test(lines));
});

test('a restored backup sends nothing again, and answers nothing again', async (t) => {
  const { yabby, telegram, claude, settled } = await startWithTelegram(t);
  telegram.fail('download', 'hang');
  telegram.say('Pay this', { document: telegram.file('text', 'bill.txt') });
  await until(() => telegram.callsOf('download').length > 0);
  await yabby.call('channels.switch', { name, on: false });
  await yabby.use('send_message', { text: 'Only once' });
  const backup = await yabby.call('backups.create');
  await yabby.core.close();
  restoreBackup(yabby.core.paths, backup.path, Date.now());
  await yabby.restart();
  await yabby.call('channels.switch', { name, on: true });
  await until(() => /may already have acted on “Pay this”/.test(telegram.textsTo(OWNER).join()));
  await settled();
  const [{ text, state }] = await yabby.call('channels.deliveries');
  assert.deepEqual([text, state, claude.requests.length], ['Only once', 'unknown', 2]);
  assert.ok(!telegram.textsTo(OWNER).includes('Only once'));
});

test('kill -9 loses no message, answers none twice, and repeats no send', async (t) => {
  const [{ claude, serve }, telegram] = await Promise.all([setUpComputer(t), startTelegram(t)]);
  let server = await serve();
  await pairTelegram(await openSocket(server), telegram);
  async function killOnce(condition) {
    await until(condition);
    await server.stop('SIGKILL');
    server = await serve();
  }

  // Acknowledged and not yet run; then with the model; then sent, with no answer from Telegram.
  telegram.fail('download', 'hang');
  claude.reply({ text: 'Cut', hang: true }, 'The answer');
  telegram.fail('sendMessage', 'hang');
  telegram.say('The question', { document: telegram.file('text', 'a.txt') });
  await killOnce(() => telegram.unconfirmed.length === 0 && telegram.callsOf('download').length === 1);
  await killOnce(() => claude.requests.length === 1);
  await killOnce(() => telegram.sent.length === 1);
  telegram.redeliver();
  assert.match((await nextCard(telegram, 'Send again')).text, /may not have arrived.*Yabby stopped/s);
  telegram.say('/help');
  await until(() => telegram.sent.length === 3);
  assert.deepEqual([initials(telegram), claude.requests.length], [['The', 'A m', '/st'], 2]);
  assert.equal(claude.rawRequests[1].split('The question').length, 2);
});
