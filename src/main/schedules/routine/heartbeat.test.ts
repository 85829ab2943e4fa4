import assert from 'node:assert/strict';
import { test } from 'node:test';
import { countTokens } from 'gpt-tokenizer';
import { DAY, HOUR, MINUTE, startRoutine } from '../../../../test/routine.ts';
import { openItemsOf } from './heartbeat.ts';

const BEAT = 30 * MINUTE;

async function start(t, heartbeat, options) {
  const yabby = await startRoutine(t, options);
  yabby.claude.respond(() => 'NOTHING_TO_REPORT');
  await yabby.call('heartbeat.set', { on: true, ...heartbeat });
  return Object.assign(yabby, { beat: (time = BEAT, step = BEAT) => yabby.pass('heartbeat', time, step) });
}

test('a checklist of headings, comments, empty boxes and ticked items has nothing to do', () => {
  const empty = [
    '',
    '# Checklist\n\n- [ ]\n* \n1.',
    '<!-- - Mail\n- Bank -->\n---',
    '- [x] Mail\n2) [X] Bank',
    '```md\n```',
  ];
  for (const checklist of empty) assert.equal(openItemsOf(checklist), '', checklist);
  assert.equal(openItemsOf('# Daily\n- [x] Mail\n- [ ] Bank'), '# Daily\n- [ ] Bank');
  for (const checklist of ['看看邮件', '#urgent mail?', '1. Mail']) assert.equal(openItemsOf(checklist), checklist);
});

test('with the default settings, an idle day calls no model, even when the day before had talk', async (t) => {
  const yabby = await startRoutine(t);
  await yabby.ask('Hello');
  await yabby.call('rounds.run');
  assert.equal((await yabby.pass('daily-round', 17 * HOUR)).state, 'done');
  const [asked, listings] = [yabby.claude.requests.length, yabby.claude.listings];
  await yabby.restart();
  assert.equal((await yabby.pass('daily-round', 2 * DAY, HOUR)).state, 'idle');
  assert.deepEqual([yabby.claude.requests.length, yabby.claude.listings], [asked, listings]);
});

test('the Schedules screen can pause and resume it and change nothing else, and Stop everything holds it', async (t) => {
  const yabby = await start(t, { checklist: 'Mail?' });
  const id = 'heartbeat';
  for (const paused of [true, false]) {
    await yabby.call('schedules.update', { id, paused });
    assert.equal((await yabby.call('heartbeat.get')).on, !paused);
  }
  await assert.rejects(yabby.call('schedules.update', { id, paused: true, text: 'Other.' }), /part of Yabby/);
  await assert.rejects(yabby.call('heartbeat.set', { model: 'nope/x' }), /does not know the model/);

  await yabby.call('runs.stopAll');
  for (let beat = 0; beat < 3; beat++) {
    yabby.clock.advance(BEAT);
    await yabby.history(id);
  }
  const states = (await yabby.history(id)).map(({ state }) => state);
  assert.deepEqual([states, yabby.claude.requests], [['skipped', 'queued'], []]);
});

test('with the heartbeat on, an idle day calls no model, says nothing, and takes a few lines of history', async (t) => {
  const yabby = await start(t, { checklist: '# Checklist\n- [x] Pay the rent' });
  await yabby.call('rounds.run');
  await yabby.beat(DAY);
  assert.deepEqual([yabby.claude.requests, yabby.claude.listings], [[], 0]);
  assert.deepEqual(
    [yabby.payloads('notice'), yabby.payloads('alert'), await yabby.call('sessions.list')],
    [[], [], []],
  );
  const history = (await yabby.history('heartbeat')).map(({ state, times, result }) => [
    state,
    times,
    result.slice(0, 7),
  ]);
  assert.deepEqual(history, [
    ['idle', 9, 'Nothing'],
    ['idle', 20, 'Quiet h'],
    ['idle', 19, 'Nothing'],
  ]);
  assert.deepEqual(
    (await yabby.history('daily-round')).map(({ state }) => state),
    ['idle', 'idle'],
  );
});

test('it looks in the granted folders, tells once, and knows next time what it told and what it had read', async (t) => {
  const yabby = await start(t, { checklist: '- Is the invoice overdue?' }, { files: { 'invoice.txt': 'Due in 2026' } });
  await yabby.ask('The chat is about pelicans.');
  yabby.claude.requests.length = 0;
  yabby.claude.reply({ calls: [{ name: 'read_file', input: { path: 'invoice.txt' } }] }, 'The invoice is overdue.');
  await yabby.beat();
  assert.match(JSON.stringify(yabby.claude.requests), /Is the invoice overdue.*Due in 2026/);
  assert.doesNotMatch(JSON.stringify(yabby.claude.requests), /pelicans/);

  const { sessionKey } = await yabby.beat();
  assert.match(yabby.claude.rawRequests.at(-1), /Do not repeat it.*The invoice is overdue/);
  assert.match((await yabby.call('sessions.get', { key: sessionKey })).session.untrustedSource, /invoice/);
  assert.deepEqual(
    yabby.payloads('notice').map(({ body }) => body),
    ['The invoice is overdue.'],
  );
});

test('quiet hours hold back a beat that was due before them, and not one that the owner asks for', async (t) => {
  const yabby = await start(t, { checklist: 'Mail?', quietHours: { from: '12:45', until: '14:00' } });
  assert.equal((await yabby.beat(50 * MINUTE, 50 * MINUTE)).result, 'Quiet hours.');
  await yabby.finish((await yabby.call('schedules.run', { id: 'heartbeat' })).runId);
  assert.equal(yabby.claude.requests.length, 1);
  await yabby.beat(70 * MINUTE, 10 * MINUTE);
  assert.equal(yabby.claude.requests.length, 2);
});

test('for 12 days unattended its context stays small and the cap holds; a revoked key pauses it, once', async (t) => {
  const settings = { dailyCap: 0.05 };
  const yabby = await start(t, { checklist: '- Is there new mail?', minutes: 180, quietHours: null }, { settings });
  const usage = { input_tokens: 1500, output_tokens: 500 };
  yabby.claude.respond(() => ({
    text: `Mail number ${yabby.claude.requests.length} came. ${'More. '.repeat(300)}`,
    usage,
  }));
  await yabby.beat(12 * DAY, 3 * HOUR);
  const sizes = yabby.claude.rawRequests.map((request) => countTokens(request));
  assert.ok(
    sizes.length > 24 && Math.max(...sizes) < 2200,
    `${sizes.length} requests, up to ${Math.max(...sizes)} tokens`,
  );
  const { days } = await yabby.call('usage.get', { days: 13 });
  assert.ok(days.every(({ cost }) => cost <= settings.dailyCap));
  assert.ok((await yabby.history('heartbeat')).some(({ problem }) => /cap/.test(problem)));

  await yabby.call('settings.update', { dailyCap: 5 });
  yabby.claude.respond(() => ({ status: 401, error: 'invalid x-api-key' }));
  yabby.events.length = 0;
  await yabby.beat(DAY, 3 * HOUR);
  await yabby.restart();
  await yabby.beat(DAY, 3 * HOUR);
  assert.equal(yabby.claude.requests.length, sizes.length + 1);
  assert.deepEqual(
    yabby.payloads('alert').map(({ title }) => /paused/.test(title)),
    [true],
  );
  const { on, problem } = await yabby.call('heartbeat.get');
  assert.deepEqual([on, /key/.test(problem)], [false, true]);

  yabby.claude.respond(() => 'NOTHING_TO_REPORT');
  await yabby.call('heartbeat.set', { on: true });
  assert.equal((await yabby.beat(3 * HOUR, 3 * HOUR)).state, 'done');
  assert.deepEqual(await yabby.call('alerts.list'), []);
});

test('a task that is stuck wakes it once, with no checklist', async (t) => {
  const yabby = await start(t, { minutes: 720, quietHours: null });
  await yabby.call('tasks.add', { title: 'Order the tiles', agent: null });
  await yabby.beat(12 * HOUR, 12 * HOUR);
  assert.equal(yabby.claude.requests.length, 0);
  await yabby.beat(2 * DAY, 12 * HOUR);
  assert.deepEqual(
    yabby.claude.rawRequests.map((request) => /Order the tiles.*No worker/.test(request)),
    [true],
  );
});
