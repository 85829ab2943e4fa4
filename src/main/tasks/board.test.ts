import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MINUTE, startTeam } from '../../../test/team.ts';
import { until } from '../../../test/until.ts';

async function startBoard(t) {
  const yabby = await startTeam(t, {}, { settings: { reviewOutside: false } });
  const claim = (worker) => yabby.call('tasks.claim', { worker });
  const complete = (id, worker, more) => yabby.call('tasks.complete', { id, worker, summary: 'Done.', ...more });
  const states = async () => {
    const { tasks } = await yabby.call('tasks.list');
    return Object.fromEntries(tasks.map(({ title, state }) => [title, state]));
  };
  return Object.assign(yabby, { claim, complete, states });
}

test('claims go by priority, then age, and a worker gets back what it holds', async (t) => {
  const board = await startBoard(t);
  for (const [title, priority] of Object.entries({ idle: 3, older: 2, critical: 0, newer: 2 }))
    await board.add(title, { priority });
  const order = [];
  for (let task = await board.claim('a'); task; task = await board.claim('a')) {
    assert.deepEqual(await board.claim('a'), task);
    order.push(task.task);
    await board.complete(task.task_id, 'a');
  }
  assert.deepEqual(order, ['critical', 'older', 'newer', 'idle']);
  assert.equal(board.claude.requests.length, 0);
});

test('priority 3 waits for a higher task that is blocked, unless it is what blocks', async (t) => {
  const board = await startBoard(t);
  await board.add('idle', { priority: 3 });
  const needed = await board.add('needed', { priority: 3 });
  await board.add('high', { priority: 1, needs: [needed] });
  assert.equal((await board.claim('a')).task, 'needed');
  assert.equal(await board.claim('b'), null);
  await board.complete(needed, 'a');
  assert.deepEqual([(await board.claim('a')).task, (await board.claim('b')).task], ['high', 'idle']);
});

test('a cycle is refused, through a goal too, and nothing of the request is kept', async (t) => {
  const board = await startBoard(t);
  await board.call('settings.update', { paused: true });
  const a = await board.add('a');
  const c = await board.add('c', { needs: [await board.add('b', { needs: [a] })] });
  for (const need of [a, c])
    await assert.rejects(board.call('tasks.edit', { id: a, title: 'x', needs: [need] }), /cycle/);
  const goal = await board.add('goal', { isGoal: true });
  await assert.rejects(board.add('part', { goal, needs: [goal] }), /cycle/);
  await assert.rejects(board.add('d', { needs: ['404'] }), /no task "404"/);
  await assert.rejects(board.add('e', { agent: 'nobody' }), /no agent "nobody"/);
  assert.deepEqual(Object.keys(await board.states()), ['a', 'b', 'c', 'goal']);
});

test('a failure stops only what depends on it, and a retry brings that back', async (t) => {
  const board = await startBoard(t);
  const [a, other] = [await board.add('a'), await board.add('other')];
  const b = await board.add('b', { needs: [a] });
  await board.add('both', { needs: [b, other] });
  await board.claim('w');
  await board.complete(a, 'w', { status: 'failed' });
  assert.deepEqual(await board.states(), { a: 'failed', b: 'failed', both: 'failed', other: 'pending' });
  await assert.rejects(board.call('tasks.move', { id: b, to: 'pending' }), /needs task 001, which failed/);

  await board.call('tasks.move', { id: other, to: 'failed' });
  await board.call('tasks.move', { id: a, to: 'pending' });
  assert.deepEqual(await board.states(), { a: 'pending', b: 'pending', both: 'failed', other: 'failed' });
  await board.call('tasks.move', { id: other, to: 'completed' });
  await board.call('tasks.delete', { id: b });
  assert.deepEqual([(await board.claim('v')).task, (await board.claim('w')).task], ['a', 'both']);
});

test('a long chain fails and comes back whole, with a few alerts and no more', async (t) => {
  const board = await startBoard(t);
  await board.call('settings.update', { paused: true });
  const ids = [await board.add('head')];
  for (let at = 0; at < 12; at++) ids.push(await board.add(`link ${at}`, { agent: 'worker', needs: ids.slice(-2) }));
  const goal = await board.add('goal', { isGoal: true, needs: ids.slice(-1) });
  await board.add('after a part', { needs: [await board.add('part', { goal })] });
  const standing = async () => [new Set(Object.values(await board.states())), (await board.call('alerts.list')).length];
  await board.call('tasks.move', { id: ids[0], to: 'failed' });
  assert.deepEqual(await standing(), [new Set(['failed']), 4]);
  await board.call('tasks.move', { id: ids[0], to: 'pending' });
  assert.deepEqual(await standing(), [new Set(['pending']), 0]);
});

test("the manager reviews an outside worker's result, and a failure that it accepts stays one", async (t) => {
  const team = await startTeam(t);
  const [good, bad] = [await team.add('good'), await team.add('bad')];
  const after = await team.add('after', { needs: [bad] });
  for (const [id, status] of [
    [good, 'success'],
    [bad, 'failed'],
  ]) {
    await team.call('tasks.claim', { worker: 'w' });
    assert.equal((await team.call('tasks.complete', { id, worker: 'w', status, summary: 'So.' })).status, 'processing');
  }
  assert.equal((await team.reaches(good, 'completed')).runs[0].agent, 'manager');
  await team.reaches(after, 'failed');
  assert.deepEqual(await team.call('sessions.list'), []);
  assert.doesNotMatch(team.claude.rawRequests[0], /0 tool calls/);
});

test('switching reviews off settles the results that wait for one', async (t) => {
  const team = await startTeam(t, {}, { settings: { dailyCap: 0 } });
  const id = await team.add('one');
  await team.call('tasks.claim', { worker: 'w' });
  await team.call('tasks.complete', { id, worker: 'w', summary: 'Done.' });
  await until(() => team.payloads('alert').some(({ title }) => title === 'Tasks are waiting'));
  await team.call('settings.update', { reviewOutside: false });
  await team.reaches(id, 'completed');
});

test('with no model there is no manager to wait for', async (t) => {
  const team = await startTeam(t, {}, { env: { ANTHROPIC_API_KEY: '' } });
  const id = await team.add('one');
  await team.call('tasks.claim', { worker: 'w' });
  assert.equal((await team.call('tasks.complete', { id, worker: 'w', summary: 'Done.' })).status, 'completed');
});

test('a worker that dies loses its task, a slow one keeps its own, and a late result is refused', async (t) => {
  const board = await startBoard(t);
  await Promise.all([board.add('one'), board.add('two')]);
  const [dead, slow] = [await board.claim('dead'), await board.claim('slow')];
  const renew = () => board.call('tasks.renew', { id: slow.task_id, worker: 'slow' });
  await board.pass(9, renew);
  assert.equal(await board.claim('next'), null);
  await board.restart();
  await board.pass(30, renew);
  assert.deepEqual(await board.states(), { one: 'pending', two: 'processing' });
  await assert.rejects(board.complete(dead.task_id, 'dead'), /do not hold task 001: it is pending/);
  await until(() =>
    board.claude.rawRequests.some((body) => /no sign of life.*task_manage|task_manage.*no sign of life/.test(body)),
  );

  const again = await board.claim('dead');
  assert.match(again.messages[0].content, /no sign of life/);
  await assert.rejects(board.complete(dead.task_id, 'dead', { lease: dead.lease }), /of that claim/);
  await assert.rejects(board.complete(dead.task_id, 'slow'), /of that claim/);
  await assert.rejects(board.complete(dead.task_id, undefined), /of that claim/);
  const handed = await board.complete(slow.task_id, undefined);
  assert.deepEqual([handed.status, await board.complete(slow.task_id, 'slow')], ['completed', handed]);
});

test('a worker that asks moves on, gets the task back with the answer, or loses it after an hour', async (t) => {
  const board = await startBoard(t);
  const [one, two] = [await board.add('one'), await board.add('two')];
  await board.claim('w');
  await board.add('three');
  await board.call('settings.update', { dailyCap: 0 });
  await board.call('tasks.message', { id: one, worker: 'w', content: 'Which database?' });
  assert.equal((await board.claim('w')).task_id, two);
  await board.call('tasks.message', { id: two, worker: 'w', content: '哪个数据库？' });
  board.clock.advance(59 * MINUTE);
  await board.call('tasks.message', { id: one, content: 'SQLite.' });
  assert.deepEqual(
    (await board.claim('w')).messages.map(({ from }) => from),
    ['w', 'user'],
  );
  board.clock.advance(MINUTE);
  assert.deepEqual(await board.states(), { one: 'processing', two: 'pending', three: 'pending' });
});

test('pages cover every task once, and an agent with open tasks is not removed unasked', async (t) => {
  const board = await startBoard(t);
  for (let at = 0; at < 7; at++) await board.add(`task ${at}`, { key: `key ${at % 6}` });
  await board.complete((await board.claim('w')).task_id, 'w');
  await board.claim('w');
  const pages = await Promise.all([0, 3].map((offset) => board.call('tasks.list', { offset, limit: 3 })));
  assert.deepEqual(
    pages.flatMap(({ tasks }) => tasks.map(({ id }) => Number(id))),
    [3, 4, 5, 6, 2, 1],
  );
  assert.equal((await board.call('tasks.list', { query: 'TASK 4' })).counts.pending, 1);

  await board.call('runs.stopAll');
  assert.equal(await board.claim('v'), null);
  await board.call('agents.save', { id: 'writer' });
  await board.call('tasks.edit', { id: '3', agent: 'writer' });
  await assert.rejects(board.call('agents.remove', { id: 'writer' }), /the task 003/);
  await board.call('agents.remove', { id: 'writer', replacement: 'worker' });
  assert.equal((await board.get('003')).agent, 'worker');
});
