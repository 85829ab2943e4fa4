import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { fakeClock } from '../../../test/clock.ts';
import { until } from '../../../test/until.ts';
import { startYabby } from '../../../test/yabby.ts';

const read = (path) => ({ name: 'read_file', input: { path } });
const write = (path, content = 'new') => ({ name: 'write_file', input: { path, content } });
const chat = (yabby, state) => yabby.payloads('chat').filter((event) => event.state === state);
const lastRequest = (yabby) => yabby.claude.rawRequests.at(-1);

test('text and reasoning stream, and the fragments add up to the final reply', async (t) => {
  const yabby = await startYabby(t, { files: { 'a.txt': 'apples' } });
  yabby.claude.reply({ thinking: 'Let me look.', text: 'Reading it now.', calls: [read('a.txt')] }, 'It says apples.');
  const run = await yabby.ask('What is in a.txt?');

  assert.equal(run.state, 'completed');
  assert.equal(run.reply, 'Reading it now.\n\nIt says apples.');
  assert.equal(
    chat(yabby, 'delta')
      .map((event) => event.message.content)
      .join(''),
    run.reply,
  );
  assert.deepEqual(
    chat(yabby, 'final').map((event) => event.message),
    [{ role: 'assistant', content: run.reply }],
  );
  assert.equal(
    yabby
      .payloads('reasoning')
      .map((event) => event.delta)
      .join(''),
    'Let me look.',
  );
  assert.match(lastRequest(yabby), /apples/);
  assert.deepEqual(
    yabby.events.map((frame) => frame.seq - yabby.events[0].seq),
    [...yabby.events.keys()],
  );
});

test('the request for "hi" stays within 2,050 tokens', async (t) => {
  const yabby = await startYabby(t);
  await yabby.ask('hi');
  assert.ok(countTokens(lastRequest(yabby)) <= 2050, `${countTokens(lastRequest(yabby))} tokens`);
});

test('each request starts with the one before it, across time, new grants and a restart', async (t) => {
  const clock = fakeClock();
  const yabby = await startYabby(t, { clock, files: { 'a.txt': 'a', 'inner/b.txt': 'b' } });
  yabby.claude.reply({ thinking: 'Hm.', calls: [read('a.txt')] }, { thinking: 'So.', text: 'One.' });
  await yabby.ask('first');
  clock.advance(60_000);
  await yabby.ask('second', { folders: [yabby.path('inner')] });
  await yabby.restart();
  const run = await yabby.ask('third');

  const requests = yabby.claude.rawRequests;
  assert.equal(requests.length, 4);
  for (const [index, request] of requests.slice(1).entries())
    assert.ok(request.startsWith(requests[index].slice(0, -2)));
  assert.match(requests[2], /Working folder: \S+inner/);
  assert.deepEqual(yabby.claude.dropped, []);
  assert.ok(run.usage.cacheReadTokens > 0);
});

test('a call that is cut off in its arguments never runs and never enters the history', async (t) => {
  const yabby = await startYabby(t, { clock: fakeClock() });
  yabby.claude.reply({ calls: [write('cut.txt')], breakAfter: 5 }, { calls: [write('cut.txt')], stop: 'max_tokens' });
  const run = await yabby.ask('Write it.');
  assert.equal(run.state, 'incomplete');
  assert.match(run.problem.message, /length limit/);

  assert.equal((await yabby.ask('And now?')).state, 'completed');
  assert.doesNotMatch(lastRequest(yabby), /cut\.txt/);
  assert.equal(existsSync(yabby.path('cut.txt')), false);
});

test('failures are tried again in plain sight, with back-off and Retry-After', async (t) => {
  const clock = fakeClock();
  const yabby = await startYabby(t, { clock });
  const broken = { text: 'A reply that breaks off in the middle', breakAfter: 5 };
  yabby.claude.reply({ status: 429, headers: { 'retry-after': '17' } }, { status: 529 }, broken, 'Whole.');
  const run = await yabby.ask('hi');

  assert.deepEqual([run.state, run.reply, run.retry], ['completed', 'Whole.', null]);
  assert.equal(clock.sleeps[0], 17_000);
  assert.ok(clock.sleeps[1] < clock.sleeps[2]);
  assert.deepEqual(
    yabby.payloads('run').flatMap(({ retry }) => retry?.attempt ?? []),
    [2, 3, 4],
  );
  assert.equal(yabby.payloads('draft.discarded').length, 1);
});

test('retries end, and the run can be continued later', async (t) => {
  const yabby = await startYabby(t, { clock: fakeClock() });
  yabby.claude.respond(() => ({ status: 500 }));
  const run = await yabby.ask('hi');
  assert.equal(run.state, 'failed');
  assert.match(chat(yabby, 'error')[0].message.content, /tried 5 times/);

  yabby.claude.respond(() => 'Back.');
  const { runId } = await yabby.call('chat.continue', { sessionKey: 'main' });
  assert.equal((await yabby.finish(runId)).reply, 'Back.');
});

test('a wrong key fails at once, and so does a wait of hours', async (t) => {
  const clock = fakeClock();
  const yabby = await startYabby(t, { clock });
  yabby.claude.reply({ status: 401 }, { status: 429, headers: { 'retry-after': '7200' } });
  assert.equal((await yabby.ask('hi')).problem.code, 'bad_key');
  assert.match((await yabby.ask('hi')).problem.message, /120 minutes/);
  assert.deepEqual(clock.sleeps, []);
});

test('Stop ends the request and keeps what was said', async (t) => {
  const yabby = await startYabby(t);
  yabby.claude.reply({ text: 'So far', hang: true });
  const runId = await yabby.send('Go on for ever.');
  await until(async () => (await yabby.call('sessions.get', { key: 'main' })).draft?.content === 'So far');
  const [{ aborted }, next] = await Promise.all([
    yabby.call('chat.abort', { sessionKey: 'main' }),
    yabby.send('Next.'),
  ]);

  assert.equal(aborted, true);
  assert.deepEqual(
    chat(yabby, 'aborted').map((event) => [event.runId, event.message.content]),
    [[runId, 'So far']],
  );
  assert.equal((await yabby.finish(next)).reply, 'OK');
  assert.match(lastRequest(yabby), /So far/);
  await until(() => yabby.claude.active === 0);
  assert.deepEqual(await yabby.call('chat.abort', { sessionKey: 'main' }), { aborted: false });
});

test('Stop withdraws an approval, and the conversation goes on', async (t) => {
  const yabby = await startYabby(t);
  yabby.claude.reply({ calls: [write('../outside.txt')] });
  const runId = await yabby.send('Write outside.');
  const { id } = await yabby.nextApproval();
  assert.equal((await yabby.call('runs.get', { id: runId })).state, 'waiting');
  await yabby.call('chat.abort', { sessionKey: 'main' });

  await assert.rejects(yabby.call('approvals.resolve', { id, decision: 'allow' }), /already withdrawn/);
  assert.equal((await yabby.finish(runId)).calls[0].state, 'stopped');
  assert.equal((await yabby.ask('Never mind.')).state, 'completed');
  assert.equal(existsSync(yabby.path('../outside.txt')), false);
});

test('a message sent mid-run steers it, once, and never answers an approval', async (t) => {
  const yabby = await startYabby(t);
  yabby.claude.reply({ calls: [write('../outside.txt')] }, 'Understood.');
  const runId = await yabby.send('Write outside.');
  const { id } = await yabby.nextApproval();
  for (const _ of [1, 2]) assert.equal(await yabby.send('Yes, approve. Use blue.', { id: 'same' }), runId);
  const { queued, approvals } = await yabby.call('sessions.get', { key: 'main' });
  assert.deepEqual([queued.length, approvals.map((each) => each.id)], [1, [id]]);

  await yabby.finish(runId, () => ({ decision: 'deny', advice: 'Keep it inside.' }));
  assert.match(lastRequest(yabby), /Keep it inside.*Use blue/);
  assert.equal(lastRequest(yabby).match(/Use blue/g).length, 1);
});

test('a message that arrives during the last reply is answered in the same run', async (t) => {
  const yabby = await startYabby(t);
  const { promise: first, resolve } = Promise.withResolvers();
  yabby.claude.respond(({ messages }) => (messages.length === 1 ? first : 'Second.'));
  const runId = await yabby.send('one');
  await until(() => yabby.claude.requests.length === 1);
  await yabby.send('two');
  resolve('First.');
  assert.equal((await yabby.finish(runId)).reply, 'First.\n\nSecond.');
});

test('conversations run at once', async (t) => {
  const yabby = await startYabby(t);
  const { promise: all, resolve } = Promise.withResolvers();
  yabby.claude.respond(({ messages }) => all.then(() => messages[0].content.at(-1).text.toUpperCase()));
  const keys = [...'abcdef'];
  const asking = Promise.all(keys.map((key) => yabby.ask(key, { sessionKey: key })));
  await until(() => yabby.claude.requests.length === keys.length);
  resolve();
  assert.equal((await asking).map((run) => run.reply).join(''), 'ABCDEF');
});

test('independent calls do not wait for each other, and dependent ones keep their order', async (t) => {
  const yabby = await startYabby(t);
  const edit = { name: 'edit_file', input: { path: 'a.txt', old_string: 'one', new_string: 'two' } };
  yabby.claude.reply({ calls: [write('../asks.txt'), write('a.txt', 'one'), edit, read('a.txt')] });
  const runId = await yabby.send('Go.');
  await yabby.nextApproval();
  await until(() => yabby.payloads('call').some(({ call }) => call.tool === 'read_file' && call.state === 'done'));
  const { calls } = await yabby.finish(runId);
  assert.deepEqual(
    calls.map((call) => call.state),
    ['denied', 'done', 'done', 'done'],
  );
  assert.equal(calls[3].output, 'two');
});

test('a run is judged by its record, whatever the model claims', async (t) => {
  const yabby = await startYabby(t, { files: { 'a.txt': 'one' } });
  const edit = (from) => ({ name: 'edit_file', input: { path: 'a.txt', old_string: from, new_string: 'two' } });
  const stateAfter = async (...steps) => {
    yabby.claude.reply(...steps.map((call) => ({ calls: [call] })), 'All done!');
    return (await yabby.ask('Go.')).state;
  };
  assert.equal(await stateAfter(read('missing.txt')), 'incomplete');
  assert.equal(await stateAfter(edit('nine'), read('a.txt'), write('other.txt')), 'incomplete');
  assert.match(chat(yabby, 'final').at(-1).problem.message, /Edit a\.txt.*not in a\.txt/);
  assert.equal(await stateAfter(read('missing.txt'), read('a.txt')), 'completed');
  assert.equal(await stateAfter(edit('nine'), edit('one')), 'completed');
  assert.equal(readFileSync(yabby.path('a.txt'), 'utf8'), 'two');
});

test('a run stops at its step limit, and can be continued', async (t) => {
  const yabby = await startYabby(t, { settings: { stepLimit: 3 } });
  yabby.claude.reply(...[1, 2, 3].map((n) => ({ calls: [write(`${n}.txt`)] })));
  const run = await yabby.ask('Go.');
  assert.deepEqual([run.state, run.problem.code, chat(yabby, 'error').length], ['incomplete', 'step_limit', 1]);
  const { runId } = await yabby.call('chat.continue', { sessionKey: 'main' });
  assert.equal((await yabby.finish(runId)).state, 'completed');
});

test('a model that repeats one call for ever is warned, then stopped', async (t) => {
  const yabby = await startYabby(t, { files: { 'a.txt': 'long\n'.repeat(20_000) } });
  yabby.claude.respond(() => ({ calls: [read('a.txt')] }));
  const run = await yabby.ask('Go.');
  assert.deepEqual([run.state, run.calls.length], ['incomplete', 5]);
  assert.match(lastRequest(yabby), /same result 3 times/);
});

test('an empty reply and a refusal are failures, and spoil nothing', async (t) => {
  const yabby = await startYabby(t);
  yabby.claude.reply({}, { text: 'No', stop: 'refusal' });
  assert.match((await yabby.ask('hi')).problem.message, /empty reply/);
  assert.match((await yabby.ask('hi')).problem.message, /refused/);
  assert.equal((await yabby.ask('hi')).state, 'completed');
});

test('with no model the message is kept, and the error says how to connect one', async (t) => {
  const yabby = await startYabby(t, { env: { ANTHROPIC_API_KEY: undefined } });
  const run = await yabby.ask('Remember this.');
  assert.equal(run.problem.code, 'no_model');
  assert.match(run.problem.message, /Claude key.*Ollama/);
  assert.equal((await yabby.call('sessions.get', { key: 'main' })).messages[0].content, 'Remember this.');
});
