import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setUpComputer } from '../../../test/command.ts';
import { until } from '../../../test/until.ts';

test('`yabby stop` ends what is running, and holds tasks until `yabby resume`', async (t) => {
  const computer = await setUpComputer(t);
  const { claude } = computer;
  await computer.serve();
  claude.respond(() => ({ text: 'Working', hang: true }));
  const asking = computer.start(['ask', 'Take all day']);
  await until(() => claude.active === 1 && claude.requests.length === 1);
  assert.match((await computer.run(['status'])).stdout, /^Running +Take all day/);

  assert.deepEqual(await computer.json(['stop']), { stopped: 1 });
  assert.notEqual((await asking.ended).code, 0);
  await computer.json(['tasks', 'add', 'Sweep up', '--agent', 'worker']);
  assert.deepEqual(await computer.json(['status']), { alerts: [], runs: [], paused: true });

  await computer.json(['resume']);
  await until(() => JSON.stringify(claude.requests[1] ?? '').includes('Sweep up'));
});
