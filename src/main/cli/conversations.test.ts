import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setUpComputer } from '../../../test/command.ts';

test('a conversation is found, printed and deleted from the command line', async (t) => {
  const { claude, json, run } = await setUpComputer(t);
  claude.reply('Pack an umbrella.');
  await run(['ask', 'What should I take to Bergen?', '--session', 'trip']);

  assert.match((await run(['conversations', 'list', 'umbrella'])).stdout, /^trip +\d{4}-.* take to Bergen\?$/m);
  assert.match((await run(['conversations', 'show', 'trip'])).stdout, /Bergen[\s\S]*Pack an umbrella/);
  assert.deepEqual(await json(['conversations', 'delete', 'trip']), { deleted: 'trip' });
  assert.deepEqual(await json(['conversations', 'list']), []);
});
