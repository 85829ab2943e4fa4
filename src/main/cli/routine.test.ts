import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setUpComputer } from '../../../test/command.ts';

test('the checklist and quiet hours are edited from the command line, which runs no beat', async (t) => {
  const computer = await setUpComputer(t);
  await computer.run(['heartbeat', 'set', '-', '--quiet', '23-7:30', '--every', '60'], { input: '- Mail\r\n' });
  assert.match((await computer.run(['heartbeat', 'add', 'The', 'bank'])).stdout, /is off.*\n.*23:00 to 07:30/);
  const { on, minutes, checklist } = await computer.json(['heartbeat', 'on']);
  assert.deepEqual([on, minutes, checklist, computer.claude.requests], [true, 60, '- Mail\n- The bank', []]);
  assert.match((await computer.run(['heartbeat', 'set', '--quiet', '25-7'])).stderr, /write a time as/);
  assert.match((await computer.run(['rounds', 'revert', '2027-01-01'])).stderr, /no round for 2027-01-01/);
});
