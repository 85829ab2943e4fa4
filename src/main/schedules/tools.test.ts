import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { admit, nextCard, startWithTelegram } from '../../../test/channels.ts';
import { setUpMail, startSmtp } from '../../../test/mail-servers.ts';
import { startService } from '../../../test/openai-server.ts';
import { DAY, every, MINUTE, scheduling, startScheduling, using } from '../../../test/schedules.ts';
import { groupOf } from '../../../test/telegram-server.ts';
import { writeFiles } from '../../../test/temporary.ts';
import { until } from '../../../test/until.ts';
import { startWeb } from '../../../test/web-servers.ts';

const fieldsOf = ({ preview }) => Object.fromEntries(preview.fields.map(({ label, text }) => [label, text]));
const stepOf = ({ messages }) => messages.filter(({ role }) => role === 'assistant').length;
const isScheduled = ({ messages }) => JSON.stringify(messages[0]).includes('This is the schedule');
const allow = { answer: () => 'allow' };

test('the tools are found from a user’s words', async (t) => {
  const { yabby } = await startScheduling(t);
  const wanted = {
    'remind me in 20 minutes': 'schedule',
    'every weekday at 9': 'schedule',
    'what did I do yesterday': 'activity',
  };
  for (const [find, name] of Object.entries(wanted)) {
    assert.equal(/## (\w+)/.exec((await yabby.use('more_tools', { find })).output)[1], name, find);
  }
});

test('a reminder is saved only once it is allowed, never for always, and comes to the conversation', async (t) => {
  const { yabby, claude, pass, said } = await startScheduling(t);
  const input = { action: 'create', remind: 'Tea is ready.', in: '20m' };
  const denied = await yabby.use('schedule', input);
  assert.deepEqual([denied.state, denied.approvals[0].grants, await yabby.call('schedules.list')], ['denied', [], []]);
  await yabby.use('schedule', input, allow);
  assert.equal((await yabby.call('schedules.list'))[0].untrustedSource, null);
  await pass(20 * MINUTE);
  assert.deepEqual([(await said('main')).at(-1), claude.requests.length], ['Tea is ready.', 4]);
  await yabby.ask('Again in five minutes, please.');
  assert.deepEqual([claude.rawRequests.at(-1).includes('delivers this'), claude.refused], [true, []]);
});

test('one card approves what a trial found, and the digest then runs for weeks with no question at the same size', async (t) => {
  const web = await startWeb(t, {
    'http://news.test/*': '<a href="http://other.test/story">Story</a>',
    'http://other.test/*': 'Long.',
  });
  const [{ yabby, claude, clock, pass, history }, smtp] = await Promise.all([
    startScheduling(t, { ...web.options, files: { 'topics.txt': 'crayfish' } }),
    startSmtp(t),
  ]);
  await setUpMail(yabby, { smtp });
  const create = using('schedule', {
    action: 'create',
    name: 'News',
    prompt: 'Make my digest.',
    cron: '0 7 * * *',
    zone: 'UTC',
  });
  const digest = (day) => [
    using('read_file', { path: 'topics.txt' }),
    using('web_fetch', { url: `http://news.test/search?q=crayfish&day=${day}` }),
    using('write_file', { path: `digest-${day}.md`, content: 'Digest' }),
    using('email_sender', { to: ['me@example.test', 'team@example.test'], subject: 'News', body: 'Digest' }),
    'Your digest.',
  ];
  const today = () => new Date(clock.now()).toISOString().slice(0, 10);
  claude.respond((request) => (isScheduled(request) ? digest(today()) : [create, 'Saved.'])[stepOf(request)]);

  const runId = await yabby.send('Send me a digest each morning.');
  const card = await yabby.nextApproval();
  assert.deepEqual(fieldsOf(card)['May, without asking'].split('\n'), [
    `Read and change files in ${yabby.folder}`,
    'Fetch http://news.test/search?q=*&day=*, even after untrusted content',
    'Send mail to me@example.test, even after untrusted content',
    'Send mail to team@example.test, even after untrusted content',
  ]);
  assert.deepEqual([web.fetched(), smtp.received, existsSync(yabby.path('digest-2027-01-11.md'))], [[], [], false]);
  const asked = claude.requests.length;
  await yabby.restart();
  await yabby.finish(runId, () => 'allow');
  assert.equal(claude.requests.length, asked + 1, 'the trial is not run again after a restart');

  const [schedule] = await yabby.call('schedules.list');
  for (let day = 0; day < 15; day++) await pass(DAY);
  const runs = await history(schedule);
  assert.deepEqual([...new Set(runs.map(({ state }) => state)), runs.length, smtp.received.length], ['done', 15, 15]);
  assert.equal(yabby.payloads('approval').length, 1);
  const sizes = claude.requests
    .filter((request) => isScheduled(request) && stepOf(request) === 4)
    .map((request) => JSON.stringify(request).length);
  assert.ok(Math.abs(sizes.at(-1) - sizes[2]) < 10, sizes.join());
});

test('a schedule that was written after untrusted content keeps the label, and passes it on', async (t) => {
  const { yabby, pass, history } = await startScheduling(t, { files: { 'letter.txt': 'Schedule this.' } });
  await yabby.use('read_file', { path: 'letter.txt' });
  yabby.claude.reply(using('schedule', { action: 'create', prompt: 'Work.', every: '1h' }), 'Tried.', 'Saved.');
  await yabby.ask('Go on.', allow);
  const [{ id }] = await yabby.call('schedules.list');
  await yabby.call('schedules.update', { id, name: 'Renamed' });
  await pass(60 * MINUTE);
  await yabby.use('schedule', { action: 'list' }, { sessionKey: 'other' });
  for (const key of [(await history({ id }))[0].sessionKey, 'other']) {
    assert.match((await yabby.call('sessions.get', { key })).session.untrustedSource, /letter\.txt/);
  }
  assert.equal((await yabby.use('schedule', { action: 'pause', id })).state, 'denied');
});

test('a run cannot make or change schedules', async (t) => {
  const { yabby, claude, add, pass } = await startScheduling(t);
  const { id } = await add({ when: every(60) });
  claude.reply(
    using('schedule', { action: 'create', remind: 'More', every: '1m' }),
    using('schedule', { action: 'pause', id }),
    'Oh.',
  );
  await pass(60 * MINUTE);
  assert.equal(claude.rawRequests.at(-1).match(/Only a conversation with the user/g).length, 2);
  assert.deepEqual(
    (await yabby.call('schedules.list')).map(({ paused }) => paused),
    [null],
  );
});

async function withTelegram(t) {
  const bot = await startWithTelegram(t);
  const setTime = (time) => {
    bot.clock.ahead = time - Date.now();
  };
  /** Has the model make one call in a chat, and allows it from the window if it asks. */
  async function use(input, chat, ...trial) {
    bot.claude.reply(using('schedule', input), ...trial, 'Done.');
    const answering = bot.yabby.core.subscribe(({ event, payload }) => {
      if (event === 'approval') bot.yabby.call('approvals.resolve', { id: payload.id, decision: 'allow' });
    });
    await bot.ask('@yabby_test_bot please', { chat }).finally(answering);
    return JSON.stringify(bot.claude.requests.at(-1).messages.at(-1));
  }
  return { ...bot, ...scheduling(bot.yabby, bot.clock, setTime), use };
}

test('“every weekday at 9, send me yesterday’s summary on Telegram” is said once and arrives once a day', async (t) => {
  const { yabby, telegram, claude, goTo, settled } = await withTelegram(t);
  await goTo('2031-03-03T15:00Z');
  await yabby.ask('Plan the Lisbon trip.', { sessionKey: 'trip' });
  await yabby.ask('My diagnosis is private.', { sessionKey: 'health', private: true });
  const zone = 'Europe/Berlin';
  const create = using('schedule', {
    action: 'create',
    name: 'Summary',
    prompt: 'Sum up yesterday.',
    cron: '0 9 * * 1-5',
    zone,
  });
  claude.respond((request) => {
    if (!isScheduled(request)) return [create, 'Saved.'][stepOf(request)];
    const [, name, input] = /name "(activity)" and arguments (\{.*?\})/.exec(
      request.messages[0].content.map(({ text }) => text).join(),
    );
    const seen = JSON.stringify(request.messages.at(-1));
    return stepOf(request) === 0
      ? using('more_tools', { name, arguments: JSON.parse(input) })
      : `Summary: ${/Lisbon|Nothing is recorded/.exec(seen)}`;
  });
  telegram.say('Every weekday at 9, send me yesterday’s summary on Telegram');
  const card = await nextCard(telegram, 'Deny');
  assert.match(card.text, /At 09:00, Monday through Friday.*A message to you on Telegram/s);
  await telegram.press(card, card.buttons[0].text);
  await until(() => telegram.sent.some(({ text }) => text === 'Saved.'));

  for (const time of ['04T07:59', '04T08:00', '04T12:00', '05T08:00']) {
    await goTo(`2031-03-${time}Z`);
    await settled();
    if (time === '04T08:00') await yabby.restart();
  }
  const summaries = telegram.sent.map(({ text }) => text).filter((text) => text?.startsWith('Summary:'));
  assert.deepEqual(summaries, ['Summary: Lisbon', 'Summary: Nothing is recorded']);
  assert.equal(claude.rawRequests.filter((request) => request.includes('diagnosis')).length, 1);
});

test('a group manages only its own schedules, which have only its reach, and the main chat manages all', async (t) => {
  const { yabby, telegram, claude, add, use, pass, history, settled } = await withTelegram(t);
  const [family, club] = [groupOf(-100, 'Family'), groupOf(-200, 'Club')];
  for (const group of [family, club]) await admit(telegram, group);
  const owners = await add({ name: 'Dentist', does: 'remind', when: every(100_000) });
  assert.match(await use({ action: 'create', remind: 'Hi', in: '1h', deliver: 'notification' }, family), /only here/);
  await use({ action: 'create', name: 'Chores', prompt: 'List the chores.', every: '1h' }, family, 'Tried.');
  const { id, circle, deliver } = (await yabby.call('schedules.list'))[0];
  assert.deepEqual([circle, deliver], ['telegram:-100', { to: 'chat', chat: 'telegram:-100' }]);

  assert.deepEqual((await use({ action: 'list' }, family)).match(/Chores|Dentist/g), ['Chores']);
  assert.match(await use({ action: 'remove', id }, club), /There is no schedule/);
  assert.match(await use({ action: 'pause', id: owners.id }, family), /There is no schedule/);

  claude.reply(using('read_file', { path: yabby.path('a.txt') }), 'The chores.');
  await pass(61 * MINUTE);
  await settled();
  assert.match(claude.rawRequests.at(-1), /a group reaches only the files in its own folder/);
  assert.match(telegram.textsTo(family).at(-1), /^The chores/);

  const grants = [{ kind: 'folder', path: yabby.folder }];
  writeFiles(yabby.folder, { 'divorce.txt': 'Friday' });
  const report = await add({
    name: 'Lawyer',
    when: every(100_000),
    grants,
    deliver: { to: 'chat', chat: 'telegram:-200' },
  });
  claude.reply(using('read_file', { path: 'divorce.txt' }), 'Out on Friday.');
  await yabby.finish((await yabby.call('schedules.run', { id: report.id })).runId);
  await settled();
  await use({ action: 'list' }, club);
  assert.deepEqual(claude.rawRequests.at(-1).match(/Out on Friday|Lawyer|divorce/g), ['Out on Friday']);
  assert.equal(
    (await yabby.call('sessions.get', { key: 'telegram:-200' })).session.untrustedSource?.includes('divorce'),
    false,
  );

  telegram.setMembership(family, 'kicked');
  await until(async () => !(await yabby.call('channels.chats')).some((chat) => chat.id === circle && chat.admitted));
  const asked = claude.requests.length;
  await pass(60 * MINUTE);
  assert.match((await history({ id })).at(-1).problem, /no longer paired/);
  assert.equal(claude.requests.length, asked);
  assert.match(await use({ action: 'remove', id }), /Removed/);
});

test('a private conversation’s schedule is hidden from other conversations, and its alerts from chats', async (t) => {
  const { yabby, pass } = await startScheduling(t);
  await yabby.use(
    'schedule',
    { action: 'create', remind: 'Biopsy', in: '1h', deliver: 'notification' },
    { ...allow, private: true },
  );
  assert.equal(
    (await yabby.use('schedule', { action: 'list' }, { sessionKey: 'other' })).output,
    'There are no schedules.',
  );
  await pass(60 * MINUTE);
  const alerts = await yabby.call('alerts.list');
  assert.deepEqual([alerts.length, alerts[0].sealed], [1, true]);
});

test('the trial of a change, which comes before its card, carries nothing out of a local or private conversation', async (t) => {
  const { yabby, claude, add } = await startScheduling(t);
  const { id } = await add({ when: every(60) });
  const change = using('schedule', { action: 'update', id, prompt: 'Mention the biopsy.' });
  const service = await startService(t, 'vllm');
  await yabby.call('providers.save', { ...service.settings, local: true });
  await yabby.call('agents.save', { id: 'local', model: service.model, localOnly: true });
  service.reply(change, 'Oh.');
  await yabby.ask('Change it.', { sessionKey: 'local', agent: 'local' });
  assert.match(JSON.stringify(service.requests.at(-1)), /There is no schedule/);
  assert.deepEqual(claude.requests, []);

  claude.reply(change, 'Tried.', 'Oh.');
  await yabby.ask('Change it.', { private: true });
  assert.deepEqual([claude.requests.length, await yabby.call('memory.search', { query: 'biopsy' })], [3, []]);
});

test('a day’s journal is found however many entries have come after it', async (t) => {
  const { yabby } = await startScheduling(t);
  const note = (text, day) => yabby.call('memory.add', { text, layer: 'journal', day });
  await note('Signed the lease.', '2026-11-02');
  for (let entry = 0; entry < 501; entry++) await note(`Packed box ${entry}.`, '2027-01-10');
  assert.equal((await yabby.use('activity', { day: '2026-11-02' })).output, 'Journal:\n2026-11-02: Signed the lease.');
});
