import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeClock } from '../../../test/clock.ts';
import { needsOllama, startOllama } from '../../../test/ollama-server.ts';
import { until } from '../../../test/until.ts';
import { startYabby } from '../../../test/yabby.ts';

const TURNS = Number(process.env.YABBY_LONG_TURNS ?? 150);
const FILES = {
  'page.txt': 'The tide comes in, and the tide goes out.\n'.repeat(40),
  'book.txt': 'A line of a long book.\n'.repeat(5000),
};

const read = (path) => ({ name: 'read_file', input: { path } });
const isSummary = (body) => !body.tools;
const answered = (body) => body.messages.at(-1).content[0].type === 'tool_result';
const summariesIn = (yabby) => yabby.payloads('message').filter(({ message }) => message.role === 'summary');
const lastAsked = (yabby) => JSON.stringify(yabby.claude.requests.findLast((body) => !isSummary(body)));

/** Claude with a small window, which reads a page for each message. */
async function startSmall(
  t,
  summarise = () => '<facts></facts><notes>They spoke of tides.</notes>',
  claude = { window: 8192 },
) {
  const yabby = await startYabby(t, { files: FILES, claude, clock: fakeClock(), settings: { dailyCap: 1000 } });
  await yabby.call('models.list');
  yabby.claude.respond((body) => {
    if (isSummary(body)) return summarise(body);
    return answered(body) ? { thinking: 'Seen.', text: 'Read.' } : { thinking: 'Look.', calls: [read('page.txt')] };
  });
  return yabby;
}

/** Quicker than `ask`, which also fetches the whole transcript. */
async function turn(yabby, message) {
  const runId = await yabby.send(message);
  return until(
    () =>
      yabby.events.findLast(({ event, payload }) => event === 'run' && payload.id === runId && payload.endedAt)
        ?.payload,
  );
}

async function talkUntilCompacted(yabby) {
  for (let n = 0, before = summariesIn(yabby).length; summariesIn(yabby).length === before; n++) {
    assert.equal((await turn(yabby, `Message ${n}`)).state, 'completed');
  }
}

test(`${TURNS} turns with tools and signed thinking go on working on Claude, and nothing is erased`, async (t) => {
  const yabby = await startSmall(t, undefined, { window: 16_000 });
  for (let n = 0; n < TURNS; n++) {
    const { state, context } = await turn(yabby, `Message ${n}`);
    assert.deepEqual([state, context.window], ['completed', 16_000]);
    if (n === TURNS / 2) await yabby.restart().then(() => yabby.call('models.list'));
  }
  assert.deepEqual([yabby.claude.refused, yabby.claude.dropped], [[], []]);
  assert.match(lastAsked(yabby), /spoke of tides.*Working folder/);

  const asked = yabby.claude.rawRequests.filter((request) => request.includes('"tools"'));
  const breaks = asked.filter((request, index) => index > 0 && !request.startsWith(asked[index - 1].slice(0, -2)));
  assert.ok(breaks.length > 1 && breaks.length < TURNS / 8);
  assert.equal(breaks.length, summariesIn(yabby).length);
  const { messages } = JSON.parse((await yabby.call('sessions.export', { key: 'main', format: 'json' })).content);
  assert.equal(messages.filter(({ role }) => role === 'user').length, TURNS);
});

test(`${TURNS} turns with tools go on working in an 8K window of a real Ollama`, needsOllama(), async (t) => {
  const ollama = await startOllama();
  t.after(() => ollama.close());
  const model = await ollama.create('small', {
    reply: { text: 'Noted.', calls: [read('short.txt')] },
    pairs: true,
    window: 8192,
  });
  const yabby = await startYabby(t, {
    files: { 'short.txt': 'the tide '.repeat(20) },
    env: { OLLAMA_HOST: ollama.url },
    settings: { model },
  });
  for (let n = 0; n < TURNS; n++) {
    const { state, problem, context } = await turn(yabby, `message ${n}`);
    assert.deepEqual([state, problem, context.window], ['completed', null, 8192]);
  }
  assert.ok(summariesIn(yabby).length > 1);
  assert.match(summariesIn(yabby).at(-1).message.content, /^Noted/);
});

test('a step whose results overflow the window is summarised, and the request is kept word for word', async (t) => {
  const yabby = await startSmall(t);
  yabby.claude.reply({ calls: Array.from({ length: 12 }, () => read('book.txt')) });
  const run = await yabby.ask('Count the otters, please.');
  assert.equal(run.state, 'completed');
  assert.match(lastAsked(yabby), /still working on.*Count the otters, please/);
  assert.deepEqual(yabby.claude.refused, []);
  assert.match((await yabby.call('sessions.get', { key: 'main' })).session.untrustedSource, /book\.txt/);
});

test('when the summary call fails the run goes on, all stays searchable, and the summary is made up later', async (t) => {
  let summary = { status: 500 };
  const yabby = await startSmall(t, () => summary);
  await yabby.ask('The gate code is marmalade.');
  await talkUntilCompacted(yabby);
  assert.match(summariesIn(yabby)[0].message.content, /gave no summary/);
  assert.equal((await yabby.call('sessions.list', { query: 'marmalade' })).length, 1);

  summary = 'A real summary.';
  await yabby.ask('And now?');
  assert.match(JSON.stringify(yabby.claude.requests.filter(isSummary).slice(-3)), /marmalade/);
  assert.match(lastAsked(yabby), /A real summary/);
});

test('a window that is smaller than the model said is found out, and dealt with', async (t) => {
  const yabby = await startSmall(t, undefined, { window: 8192, claimedWindow: 200_000 });
  await talkUntilCompacted(yabby);
  assert.match(yabby.claude.refused[0], /too long/);
});

test('a message that cannot fit by itself is refused by name, and the conversation goes on', async (t) => {
  const yabby = await startSmall(t);
  await yabby.ask('Hello.');
  const { problem } = await yabby.ask('word '.repeat(100_000));
  assert.match(problem.message, /does not fit.*8,192 tokens/);
  assert.equal((await yabby.ask('Sorry.')).state, 'completed');
});

test('an edit and a branch reach back past a summary', async (t) => {
  const yabby = await startSmall(t);
  await yabby.ask('The very first.');
  await talkUntilCompacted(yabby);
  const whole = await yabby.call('sessions.branch', { key: 'main' });
  await yabby.ask('Go on.', { sessionKey: whole.key });
  assert.match(lastAsked(yabby), /spoke of tides/);
  assert.doesNotMatch(lastAsked(yabby), /very first/);

  const { messages } = await yabby.call('sessions.get', { key: 'main', limit: 1000 });
  await yabby.ask('Another way.', { replaces: messages.find(({ content }) => content === 'Message 0').id });
  assert.match(lastAsked(yabby), /very first/);
  assert.doesNotMatch(lastAsked(yabby), /spoke of tides|Message 0/);
  assert.deepEqual(yabby.claude.refused, []);
});
