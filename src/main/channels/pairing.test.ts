import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { startWithTelegram, stateOf, untilState } from '../../../test/channels.ts';
import { BOT_TOKEN, groupOf, OWNER, STRANGER } from '../../../test/telegram-server.ts';
import { until } from '../../../test/until.ts';
import { whenPaired } from '../../contract/channels-client.ts';

const name = 'telegram';
const settings = { secretStore: 'file' };

/** The database and the logs. */
const allStored = ({ core }) =>
  readdirSync(core.paths.data, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== 'secrets.json')
    .map((entry) => readFileSync(path.join(entry.parentPath, entry.name), 'latin1'))
    .join();

test('a token is stored only once Telegram takes it, and never follows to another server', async (t) => {
  const { yabby, telegram } = await startWithTelegram(t, { paired: false, settings });
  const save = (secret, server = telegram.url) => yabby.call('channels.save', { name, secret, server });
  await assert.rejects(save('not a token at all'), /not a bot token/);
  await assert.rejects(save('4242:some-other-token'), /does not know this bot token/);
  await assert.rejects(save(undefined), /has no bot token.*TELEGRAM_BOT_TOKEN/);
  assert.deepEqual([(await stateOf(yabby)).account, (await stateOf(yabby)).secretSource], [null, null]);

  const { account } = await save(` ${BOT_TOKEN}\n`, `${telegram.url}/`);
  assert.equal(account.bot.name, '@yabby_test_bot');
  await untilState(yabby, 'connected');
  await assert.rejects(save(undefined, `${telegram.url}/elsewhere`), /has no bot token/);

  await yabby.call('channels.remove', { name });
  await until(() => telegram.polls === 0);
  assert.equal((await stateOf(yabby)).secretSource, null);
  assert.ok(!allStored(yabby).includes(BOT_TOKEN));
});

test('a token in the environment starts nothing until the user says so', async (t) => {
  const { yabby, telegram } = await startWithTelegram(t, { paired: false, env: { TELEGRAM_BOT_TOKEN: BOT_TOKEN } });
  assert.deepEqual([(await stateOf(yabby)).state, (await stateOf(yabby)).secretSource], ['off', 'environment']);
  await yabby.call('channels.save', { name, server: telegram.url });
  await untilState(yabby, 'connected');
});

test('a code works once, in private, for ten minutes, however it is typed', async (t) => {
  const { yabby, telegram, claude, clock, ask, settled } = await startWithTelegram(t, { paired: false, settings });
  await yabby.call('channels.save', { name, secret: BOT_TOKEN, server: telegram.url });
  const offer = () => yabby.call('channels.pair', { name });
  const [replaced, expired] = [await offer(), await offer()];
  assert.equal(expired.link, `https://t.me/yabby_test_bot?start=${expired.code}`);
  telegram.say(replaced.code);
  telegram.say(expired.code, { chat: groupOf(-1, 'Public'), reply_to_message: { from: telegram.bot } });
  await settled();
  clock.ahead = 601_000;
  telegram.say(expired.code);
  await settled();
  assert.deepEqual([telegram.sent, (await stateOf(yabby)).owner, (await stateOf(yabby)).pairing], [[], null, null]);

  const { code } = await offer();
  assert.match(await ask(` ${code.toLowerCase().replaceAll('-', ' ')}`), /^Paired/);
  telegram.say(code, { from: STRANGER });
  await settled();
  assert.deepEqual([telegram.sent.length, (await stateOf(yabby)).owner, claude.requests], [1, 'Owner', []]);
  await assert.rejects(offer(), /already has an owner/);

  await yabby.call('channels.unpair', { name });
  telegram.say('Hello?');
  await settled();
  assert.deepEqual([telegram.sent.length, await yabby.call('channels.chats')], [1, []]);
});

test('strangers get nothing, cost nothing and leave nothing', async (t) => {
  const { yabby, telegram, claude, ask } = await startWithTelegram(t);
  const [from, chat] = [{ ...STRANGER, first_name: 'Unwanted' }, groupOf(-7, 'Unwanted group')];
  telegram.setMembership(chat, 'member', from);
  for (let count = 0; count < 300; count++) telegram.say(`Unwanted ${count}`, { from });
  telegram.say('/start', { from });
  telegram.say('Unwanted', { from, document: telegram.file('x', 'a.txt'), voice: telegram.file('x') });
  telegram.say('@yabby_test_bot Unwanted', { from, chat });
  await ask('Hello');
  assert.deepEqual([claude.requests.length, telegram.callsOf('getFile')], [1, []]);
  assert.ok(telegram.calls.every(({ body }) => (body.chat_id ?? OWNER.id) === OWNER.id));
  assert.ok(allStored(yabby).includes('Hello') && !allStored(yabby).includes('Unwanted'));
});

test('another bot does not inherit the owner', async (t) => {
  const { yabby, telegram } = await startWithTelegram(t);
  telegram.bot = { ...telegram.bot, id: 5 };
  await yabby.restart();
  assert.equal((await untilState(yabby, 'connected')).owner, null);
});

test('a wait for pairing that was called off before it began ends at once', { timeout: 30_000 }, async (t) => {
  const { yabby } = await startWithTelegram(t, { paired: false, settings });
  await whenPaired(yabby.core, name, AbortSignal.abort());
  assert.equal((await stateOf(yabby)).owner, null);
});
