import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { setUpComputer } from '../../../test/command.ts';
import { using } from '../../../test/schedules.ts';

test('`schedules next` prints UTC times, one a line, and makes no data folder', async (t) => {
  const computer = await setUpComputer(t);
  const env = { ...computer.env, YABBY_HOME: computer.path('none') };
  const next = (...args) => computer.run(['schedules', 'next', ...args], { env });
  const { stdout } = await next(
    '30 2 * * *',
    '--tz',
    'Europe/Berlin',
    '--after',
    '2027-10-30T12:00:00Z',
    '--count',
    '2',
  );
  assert.equal(stdout, '2027-10-31T00:30:00.000Z\n2027-11-01T01:30:00.000Z\n');
  const { code, stderr } = await next('0 9 * * *', '--tz', 'Berlin');
  assert.deepEqual([code, /“Berlin” is not a time zone/.test(stderr), existsSync(env.YABBY_HOME)], [1, true, false]);
});

test('a schedule is added once what its trial needs is allowed, and is then run, paused and removed by name', async (t) => {
  const computer = await setUpComputer(t, { files: { 'todo.txt': 'Milk' } });
  const { claude, json, run } = computer;
  claude.respond(({ messages }) =>
    messages.length === 1 ? using('read_file', { path: computer.path('todo.txt') }) : 'Buy milk.',
  );
  const add = ['schedules', 'add', 'Read my list.', '--name', 'List', '--cron', '0 9 * * 1-5'];
  const unasked = await run(add);
  assert.deepEqual([unasked.code, unasked.stderr.includes(`Read and change files in ${computer.folder}`)], [1, true]);
  assert.deepEqual((await json([...add, '--yes'])).grants, [{ kind: 'folder', path: computer.folder }]);

  assert.deepEqual(await run(['schedules', 'run', 'list']), {
    code: 0,
    signal: null,
    stdout: 'Buy milk.\n',
    stderr: '',
  });
  await json(['schedules', 'pause', 'List']);
  assert.match((await run(['schedules'])).stdout, /List +At 09:00, Monday through Friday +paused +Done/);
  await json(['schedules', 'remove', 'List']);
});
