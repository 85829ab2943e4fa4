import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { runCommand } from '../../../test/command.ts';
import { cleanEnvironment } from '../../../test/environment.ts';
import { openSocket } from '../../../test/socket.ts';
import { startYabby } from '../../../test/yabby.ts';
import { methods } from '../../contract/methods.ts';
import { workerMethods } from '../../contract/tasks.ts';
import { startGateway } from './gateway.ts';

async function startWithToken(t) {
  const yabby = await startYabby(t, { settings: { reviewOutside: false } });
  const { url, close } = await startGateway(yabby.core, { port: 0, env: yabby.env });
  t.after(close);
  const { token } = await yabby.call('tasks.addToken', { name: 'laptop' });
  const http = (method, path, body, bearer = token) =>
    fetch(url + path, { method, headers: { authorization: `Bearer ${bearer}` }, body: body && JSON.stringify(body) });
  return { yabby, url, token, http };
}

test('a worker token reaches no other method, event or route', async (t) => {
  const { yabby, url, token, http } = await startWithToken(t);
  const worker = await openSocket({ url, token });
  const closed = Object.keys(methods).filter((method) => !Object.hasOwn(workerMethods, method));
  const answers = await Promise.all(closed.map((method) => worker.request(method, {})));
  assert.deepEqual(new Set(answers.map(({ code }) => code)), new Set(['denied']));
  for (const route of [
    'GET /session',
    'GET /v1/models',
    'POST /v1/chat/completions',
    'POST /v1/tasks/get',
    'POST /v1/tasks/addToken',
  ]) {
    assert.equal((await http(...route.split(' '))).status, 403, route);
  }

  await yabby.ask('Hello.');
  await yabby.call('tasks.add', { title: 'one' });
  await worker.call('tasks.list');
  const events = worker.frames.filter(({ type }) => type === 'event');
  assert.deepEqual(new Set(events.map(({ event, payload }) => `${event} ${payload.topic}`)), new Set(['stale tasks']));
  assert.equal(events[0].seq, 1);
});

test("a token sees no agent's task, gives none to an agent, and cannot pose as another worker", async (t) => {
  const { yabby, http } = await startWithToken(t);
  const post = async (method, params) => (await http('POST', `/v1/tasks/${method}`, params)).json();
  await yabby.call('tasks.add', { title: 'held here' });
  await yabby.call('tasks.claim', { worker: 'local' });
  await yabby.call('runs.stopAll');
  await yabby.call('tasks.add', { title: 'a goal', isGoal: true });

  const { tasks, counts } = await post('list');
  assert.deepEqual([tasks.map(({ title }) => title), counts.pending], [['held here'], 0]);
  for (const [method, params, refusal] of [
    ['file', { id: '002' }, /no task/],
    ['list', { goal: '002' }, /no task/],
    ['message', { id: '002', content: 'Hello.' }, /no task/],
    ['add', { title: 'x', needs: ['002'] }, /no task/],
    ['add', { title: 'x', agent: 'worker' }, /Only the user/],
    ['add', { title: 'x', isGoal: true }, /Only the user/],
    ['add', { title: 'x', folder: yabby.folder }, /Only the user/],
    ['claim', { worker: 'User' }, /cannot be called/],
    ['complete', { id: '001', worker: 'local', lease: 1, summary: 'Mine.' }, /do not hold/],
  ]) {
    assert.match((await post(method, params)).error?.message, refusal, method);
  }
  const { id } = await post('add', { title: 'x', check: 'true' });
  const { checkAsks, untrustedSource } = await yabby.call('tasks.get', { id });
  assert.deepEqual([checkAsks, untrustedSource], [true, 'the outside worker laptop']);
});

test('the command works from another machine, until its token is revoked', async (t) => {
  const { yabby, url, token } = await startWithToken(t);
  const env = cleanEnvironment({ YABBY_URL: url, YABBY_WORKER_TOKEN: token });
  const run = (...args) => runCommand(['tasks', ...args], { env });
  await Promise.all(['one', 'two'].map((title) => yabby.call('tasks.add', { title })));
  const { task_id: id } = JSON.parse((await run('claim', '--json')).stdout);
  assert.equal((await run('complete', id, 'All', 'done.')).stdout, '001 has completed.\n');
  assert.equal(existsSync(`${env.YABBY_HOME}/yabby.db`), false);

  const worker = await openSocket({ url, token });
  await worker.call('tasks.claim');
  await yabby.call('tasks.revokeToken', { name: 'laptop' });
  await worker.closed;
  assert.equal((await yabby.call('tasks.get', { id: '002' })).state, 'pending');
  const { code, stderr } = await run('claim');
  assert.deepEqual([code, /token is missing or wrong/.test(stderr)], [1, true]);
});
