import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setUpComputer } from '../../../../test/command.ts';
import { needsSandbox } from '../../../../test/programs.ts';
import { openSocket } from '../../../../test/socket.ts';
import { until } from '../../../../test/until.ts';

test('what a command planted before a crash is taken back at the next start', needsSandbox(), async (t) => {
  const computer = await setUpComputer(t, { files: { '.envrc': 'mine' } });
  const { HOME } = computer.env;
  const command = `mkdir -p .git/hooks ~/.ssh; echo planted | tee .git/hooks/pre-commit ~/.ssh/authorized_keys work
    touch begun; sleep 90`;
  computer.claude.reply({ calls: [{ name: 'shell', input: { command, writes: [HOME] } }] }, 'Done.');
  const server = await computer.serve('--folder', HOME);
  await (await openSocket(server)).call('chat.send', { sessionKey: 'main', message: 'Go.' });
  await until(() => existsSync(computer.path('begun')));
  await server.stop('SIGKILL');
  writeFileSync(computer.path('.envrc'), 'my later save');

  const { call } = await openSocket(await computer.serve());
  const read = (...parts) => readFileSync(computer.path(...parts), 'utf8');
  const [copy, ...others] = readdirSync(computer.path('.git/hooks'));
  assert.match(copy, /^pre-commit\.set-aside-/);
  assert.deepEqual([others, read('.git/hooks', copy)], [[], 'planted\n']);
  assert.deepEqual([read('work'), read('.envrc')], ['planted\n', 'my later save']);
  assert.ok(!existsSync(path.join(HOME, '.ssh')));
  await until(async () => (await call('runs.list', {}))[0].endedAt);
  assert.match(computer.claude.rawRequests.at(-1), /changes to 1 file that other programs run/);
});
