import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { setUpComputer } from '../../../test/command.ts';
import { filesHolding, remembering } from '../../../test/memory.ts';

test('yabby memory lists, edits, exports, imports and forgets what a conversation taught', async (t) => {
  const computer = await setUpComputer(t);
  await computer.serve();
  const memory = (...args) => computer.json(['memory', ...args]);
  computer.claude.reply({ calls: [remembering({ action: 'add', text: 'Is a patent lawyer' })] }, 'Noted.');
  await computer.run(['ask', "I'm a patent lawyer", '--session', 'first']);
  assert.match(
    (await computer.run(['memory', 'list'])).stdout,
    /^1 +profile +Is a patent lawyer +\(From “I'm a patent lawyer”\)/,
  );
  await computer.run(['ask', '--private', 'Who am I?']);
  assert.doesNotMatch(computer.claude.rawRequests.at(-1), /patent/);

  await memory('edit', '1', 'Is a patent judge');
  assert.equal((await memory('history', '1')).length, 2);
  assert.partialDeepStrictEqual(await memory('search', 'patent'), {
    memories: [{ id: 1 }],
    messages: [{ sessionKey: 'first' }],
  });

  await memory('add', 'Likes tea');
  await memory('export', 'out');
  const file = computer.path('out', 'USER.md');
  writeFileSync(file, readFileSync(file, 'utf8').replace('- Likes tea', '- Owns a kayak'));
  assert.match((await computer.run(['memory', 'export', 'out'])).stderr, /overwrite USER.md.*--overwrite/);
  const refused = await computer.run(['memory', 'import', 'out']);
  assert.deepEqual([refused.code, /- Likes tea\n.*--removed forget/.test(refused.stderr)], [1, true]);
  assert.partialDeepStrictEqual(await memory('import', 'out', '--removed', 'forget'), {
    added: ['Owns a kayak'],
    removed: ['Likes tea'],
  });

  assert.match(
    (await computer.run(['memory', 'forget', '1', '--with-conversations'])).stdout,
    /Deleted these.*30 days/s,
  );
  assert.deepEqual(filesHolding(computer.env.YABBY_HOME, 'patent'), []);
  await memory('off');
  assert.partialDeepStrictEqual(await memory('status'), { on: false, kept: 1, unconfirmed: 0, imported: 0 });
  assert.deepEqual(await memory('remove-imported', '--yes'), { removed: 0 });

  await memory('add', 'The boat is at Kiel', '--layer', 'note');
  assert.match((await computer.run(['memory', 'clear'])).stderr, /--yes/);
  assert.equal((await memory('clear', '--layer', 'profile', '--yes')).forgotten, 1);
  assert.partialDeepStrictEqual(await memory('list'), [{ text: 'The boat is at Kiel' }]);
  assert.deepEqual(filesHolding(computer.env.YABBY_HOME, 'kayak'), []);
});
