import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeClock } from '../../../test/clock.ts';
import { until } from '../../../test/until.ts';
import { startYabby } from '../../../test/yabby.ts';

const DAY = 24 * 60 * 60_000;
/** The dearest reply that a request allows. */
const dearest = ({ max_tokens }) => ({ text: 'Long.', usage: { output_tokens: max_tokens } });
const today = async (yabby) => (await yabby.call('usage.get')).today;

test('cost comes from what was billed, and is shown by run, conversation, agent, model and day', async (t) => {
  const clock = fakeClock();
  const yabby = await startYabby(t, { clock });
  const usage = {
    input_tokens: 1000,
    output_tokens: 500,
    cache_read_input_tokens: 10_000,
    cache_creation_input_tokens: 2000,
  };
  yabby.claude.respond(() => ({ text: 'Hi.', usage }));
  const run = await yabby.ask('one');
  assert.deepEqual(run.usage, {
    inputTokens: 1000,
    outputTokens: 500,
    cacheReadTokens: 10_000,
    cacheWriteTokens: 2000,
    cost: 0.013,
  });
  clock.advance(DAY);
  await yabby.ask('two');
  await yabby.ask('three', { sessionKey: 'other' });

  const report = await yabby.call('usage.get', { days: 3 });
  assert.deepEqual(
    report.days.map(({ day, cost }) => [day, cost]),
    [
      ['2027-01-14', 0],
      ['2027-01-15', 0.013],
      ['2027-01-16', 0.026],
    ],
  );
  assert.deepEqual(
    report.sessions.map(({ sessionKey, cost }) => [sessionKey, cost]),
    [
      ['main', 0.026],
      ['other', 0.013],
    ],
  );
  assert.deepEqual([report.agents[0].agent, report.models[0].outputTokens, report.today.cap], ['default', 1500, 5]);
});

test('with default settings, many conversations at once cannot pass five dollars together', async (t) => {
  const yabby = await startYabby(t);
  yabby.claude.respond((body) => ({ ...dearest(body), delayMs: 20 }));
  const runs = await Promise.all(
    Array.from({ length: 30 }, (_, n) => yabby.ask('Write a book.', { sessionKey: `c${n}` })),
  );
  const { cost } = await today(yabby);
  assert.ok(cost > 4.9 && cost <= 5, `$${cost}`);
  assert.deepEqual(new Set(runs.map((run) => run.problem?.code)), new Set([undefined, 'budget']));
});

test('a call that is blocked only by reservations waits for them', async (t) => {
  const yabby = await startYabby(t, { settings: { dailyCap: 0.5 } });
  const { promise: first, resolve } = Promise.withResolvers();
  yabby.claude.respond(() => first);
  const runIds = [];
  for (const sessionKey of ['a', 'b', 'c']) runIds.push(await yabby.send('hi', { sessionKey }));
  await until(() => yabby.claude.requests.length > 0);
  await yabby.call('chat.abort', { sessionKey: 'c' });
  assert.equal(yabby.claude.requests.length, 1);
  resolve('Short.');
  const runs = await Promise.all(runIds.map((runId) => yabby.finish(runId)));
  assert.deepEqual(
    runs.map((run) => run.state),
    ['completed', 'completed', 'stopped'],
  );
});

test('the cap outlasts a restart and a deleted conversation, and lifts when raised or the next day', async (t) => {
  const clock = fakeClock();
  const yabby = await startYabby(t, { clock, settings: { dailyCap: 0.1 } });
  yabby.claude.respond((body) => ({ ...dearest(body), stop: 'max_tokens' }));
  assert.equal((await yabby.ask('Spend it.', { sessionKey: 'gone' })).problem.code, 'budget');
  await yabby.call('sessions.delete', { key: 'gone' });
  await yabby.restart();
  yabby.claude.respond(() => 'OK');

  const run = await yabby.ask('hi');
  assert.deepEqual([run.state, run.problem.code, yabby.claude.requests.length], ['failed', 'budget', 1]);
  assert.equal(yabby.payloads('chat').at(-1).state, 'error');
  await yabby.call('settings.update', { dailyCap: 1 });
  assert.equal((await yabby.finish((await yabby.call('chat.continue', { sessionKey: 'main' })).runId)).reply, 'OK');

  await yabby.call('settings.update', { dailyCap: 0.1 });
  clock.advance(DAY);
  assert.equal((await yabby.ask('hi')).state, 'completed');
});

test('a stopped reply is paid for, and a refused request is not', async (t) => {
  const yabby = await startYabby(t);
  yabby.claude.reply({ status: 401 }, { text: 'So far', hang: true });
  await yabby.ask('hi');
  assert.equal((await today(yabby)).cost, 0);
  await yabby.send('hi');
  await until(() => yabby.payloads('chat').some(({ state }) => state === 'delta'));
  await yabby.call('chat.abort', { sessionKey: 'main' });
  assert.ok((await today(yabby)).cost > 0);
});

test('a cloud model with no known price is capped by tokens', async (t) => {
  const yabby = await startYabby(t, { settings: { model: 'claude/claude-opus-5', dailyTokenCap: 50_000 } });
  yabby.claude.respond(dearest);
  const runs = [];
  for (const sessionKey of 'abcd') runs.push(await yabby.ask('hi', { sessionKey }));
  assert.equal(runs[0].usage.cost, null);
  assert.match(runs.at(-1).problem.message, /no known price.*50,000 tokens/);
  const { unpricedTokens } = await today(yabby);
  assert.ok(unpricedTokens > 40_000 && unpricedTokens <= 50_000);
});
