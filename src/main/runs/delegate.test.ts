import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setUpComputer } from '../../../test/command.ts';
import { delegating, scripts } from '../../../test/delegating.ts';
import { startService } from '../../../test/openai-server.ts';
import { openSocket } from '../../../test/socket.ts';
import { temporaryFolder } from '../../../test/temporary.ts';
import { until } from '../../../test/until.ts';
import { startYabby } from '../../../test/yabby.ts';
import { DELEGATION_LIMITS } from './delegate.ts';

const write = (file, content = 'text') => ({ name: 'write_file', input: { path: file, content } });
const HANG = { text: 'Thinking', hang: true };

test('side jobs run together in fresh contexts, and their changes and cost are the origin’s', async (t) => {
  const yabby = await startYabby(t);
  const { promise: bothAsked, resolve } = Promise.withResolvers();
  let asked = 0;
  const meeting = (turn) => () => {
    if (++asked === 2) resolve();
    return bothAsked.then(() => turn);
  };
  yabby.claude.respond(
    scripts({
      'My goal': [[delegating('Job A'), delegating('Job B', 'Worker')]],
      'Job A': [meeting(write('a.txt')), 'Wrote A.'],
      'Job B': [meeting(delegating('Job C')), 'Had C written.'],
      'Job C': [write('c.txt')],
    }),
  );
  const run = await yabby.ask('My goal');
  assert.deepEqual(
    run.calls.map(({ verb, output, summary }) => [verb, output, summary]),
    [
      ['Delegate', 'Wrote A.', '1 step'],
      ['Delegate to Worker', 'Had C written.', '1 step'],
    ],
  );
  assert.equal(yabby.claude.rawRequests.filter((request) => request.includes('My goal')).length, 2);

  const usage = await yabby.call('usage.get', {});
  assert.ok(Math.abs(run.usage.cost - usage.today.cost) < 1e-9);
  for (const listed of [usage.sessions, await yabby.call('runs.list'), await yabby.call('changes.list')]) {
    assert.deepEqual(
      listed.map((each) => each.sessionKey),
      ['main'],
    );
  }
  assert.equal((await yabby.call('sessions.list')).length, 1);
  const { session, messages } = await yabby.call('sessions.get', { key: run.calls[0].subAgent });
  assert.deepEqual([session.title, session.delegatedBy, session.untrustedSource], ['Job A', 'main', null]);
  const job = { sessionKey: session.key };
  for (const [method, params] of [
    ['chat.send', { ...job, message: 'Job A', replaces: messages[0].id }],
    ['chat.retry', job],
    ['sessions.branch', { key: session.key }],
  ]) {
    await assert.rejects(yabby.call(method, params), /Do that where it came from/);
  }

  assert.equal(run.changes.total, 2);
  await yabby.call('changes.undo', { sessionKey: 'main' });
  assert.deepEqual(readdirSync(yabby.folder), []);
  await yabby.call('sessions.delete', { key: 'main' });
  await assert.rejects(yabby.call('sessions.get', { key: session.key }), /no conversation/);
});

test('the user’s words find the tool', async (t) => {
  const yabby = await startYabby(t);
  for (const find of [
    'sub-agent',
    'delegate this',
    'run these in parallel',
    'hand it to a helper',
    'spawn subagents',
  ]) {
    assert.match((await yabby.use('more_tools', { find })).output, /## delegate/, find);
  }
});

test('depth and fan-out are limited, and a failure is reported whatever the sub-agent says', async (t) => {
  const yabby = await startYabby(t);
  yabby.claude.respond(
    scripts({
      Deep: [delegating('Deep'), 'All went well.'],
      Wide: [Array.from({ length: DELEGATION_LIMITS.inRun + 1 }, (_, n) => delegating(`Job ${n}`))],
    }),
  );
  const deep = await yabby.ask('Deep');
  assert.equal(yabby.claude.requests.length, 2 * (DELEGATION_LIMITS.depth + 1));
  assert.equal(deep.state, 'incomplete');
  assert.match(deep.calls[0].output, /^The sub-agent did not finish.*2 levels deep/);
  const wide = await yabby.ask('Wide', { sessionKey: 'wide' });
  assert.equal(wide.calls.filter(({ state }) => state === 'done').length, DELEGATION_LIMITS.inRun);
  assert.match(wide.calls.find(({ state }) => state === 'failed').output, /has had its 20 sub-agents/);
  assert.equal((await yabby.call('sessions.get', { key: 'wide' })).session.untrustedSource, null);
});

test('a sub-agent’s question is put in the origin, outlasts a restart, and its label comes back', async (t) => {
  const yabby = await startYabby(t, { files: { 'a.txt': 'text' } });
  const outside = path.join(temporaryFolder(), 'out.txt');
  yabby.claude.respond(
    scripts({ Goal: [delegating('Job')], Job: [{ name: 'read_file', input: { path: 'a.txt' } }, write(outside)] }),
  );
  const runId = await yabby.send('Goal');
  const card = await yabby.nextApproval('main');
  assert.deepEqual([card.runId, card.reasons[0]], [runId, 'A sub-agent asks for this.']);
  assert.match(card.untrustedSource, /a\.txt/);
  assert.equal((await yabby.call('runs.get', { id: runId })).state, 'waiting');

  await yabby.restart();
  const run = await yabby.finish(runId, ({ grants }) => ({ decision: 'allow', choice: grants[0].id }));
  assert.deepEqual([run.state, run.approvals.map(({ id }) => id), existsSync(outside)], ['completed', [card.id], true]);
  assert.equal((await yabby.call('grants.list')).at(-1).sessionKey, 'main');
  assert.match((await yabby.call('sessions.get', { key: 'main' })).session.untrustedSource, /a\.txt/);
});

test('stopping the origin stops every level', async (t) => {
  const yabby = await startYabby(t);
  yabby.claude.respond(scripts({ Goal: [delegating('Job')], Job: [delegating('Last')], Last: [HANG] }));
  const runId = await yabby.send('Goal');
  await until(() => yabby.claude.requests.length === 3);
  await yabby.call('chat.abort', { sessionKey: 'main' });
  const run = await yabby.finish(runId);
  assert.deepEqual([run.state, run.calls[0].state], ['stopped', 'stopped']);
  assert.equal((await yabby.call('runs.list')).length, 1);
  await until(() => yabby.claude.active === 0);
});

test('a killed Yabby neither loses a job nor repeats one', async (t) => {
  const computer = await setUpComputer(t, { files: { 'count.txt': '|' } });
  const count = { name: 'edit_file', input: { path: 'count.txt', old_string: '|', new_string: 'x|' } };
  let cutOff = false;
  const hangOnce = () => {
    const turn = cutOff ? 'Slow is done.' : HANG;
    cutOff = true;
    return turn;
  };
  const quote = ({ messages }) =>
    JSON.stringify(messages.at(-1))
      .match(/\w+ is done/g)
      .join(', ');
  computer.claude.respond(
    scripts({
      Goal: [[delegating('Quick'), delegating('Slow')], quote],
      Quick: [count, 'Quick is done.'],
      Slow: [count, hangOnce],
    }),
  );
  const first = await computer.serve();
  const { runId } = await (await openSocket(first)).call('chat.send', { sessionKey: 'main', message: 'Goal' });
  await until(() => cutOff && computer.claude.requests.length === 5);
  await first.stop('SIGKILL');

  const { call } = await openSocket(await computer.serve());
  const run = await until(async () => {
    const latest = await call('runs.get', { id: runId });
    return latest.endedAt && latest;
  });
  assert.deepEqual([run.state, run.reply], ['completed', 'Quick is done, Slow is done']);
  assert.equal(readFileSync(computer.path('count.txt'), 'utf8'), 'xx|');
});

test('delegated work spends its origin’s budget, and stays local if that is', async (t) => {
  const yabby = await startYabby(t);
  await yabby.call('agents.save', { id: 'thrifty', budget: 1 });
  const dear = { text: 'Done.', usage: { output_tokens: 100_000 } };
  yabby.claude.respond(scripts({ Goal: [delegating('Job', 'worker')], Job: [dear] }));
  const { problem } = await yabby.ask('Goal', { agent: 'thrifty' });
  assert.match(problem.message, /thrifty's daily budget of \$1\.00/);
  assert.equal((await yabby.ask('Hello', { sessionKey: 'other', agent: 'worker' })).state, 'completed');

  const service = await startService(t, 'vllm');
  await yabby.call('providers.save', { ...service.settings, local: true });
  await yabby.call('agents.save', { id: 'diary', model: service.model, localOnly: true });
  await yabby.call('agents.save', { id: 'worker', model: 'claude/claude-sonnet-5-6' });
  const refused = await yabby.use('delegate', { job: 'Read me the diary', agent: 'diary' }, { sessionKey: 'cloud' });
  assert.match(refused.output, /diary is local only/);

  const before = yabby.claude.requests.length;
  service.reply({
    calls: [{ name: 'more_tools', input: { name: 'delegate', arguments: { job: 'A secret', agent: 'worker' } } }],
  });
  const { calls } = await yabby.ask('Goal', { sessionKey: 'local', agent: 'diary' });
  assert.deepEqual([calls[0].output, yabby.claude.requests.length], ['Hello from the service', before]);
});
