import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setUpComputer } from '../../../test/command.ts';
import { needs, needsSandbox } from '../../../test/programs.ts';
import { startOnTerminal } from '../../../test/terminal.ts';
import { dropTool } from '../../../test/users-tools.ts';

for (const [language, { skip }] of Object.entries({ javascript: needs(), python: needs('python3') })) {
  test(`a new tool in ${language} runs at once`, { skip: skip || needsSandbox().skip }, async (t) => {
    const computer = await setUpComputer(t, { files: { 'notes.txt': 'one two\nthree' } });
    const { folder } = await computer.json(['tools', 'new', 'count', '--language', language]);
    assert.equal(folder, computer.inData('tools', 'count'));
    const { stdout, stderr } = await computer.run(['tools', 'run', 'count', '--folder', '.'], {
      input: '{"path": "notes.txt"}',
    });
    assert.deepEqual(JSON.parse(stdout), { lines: 2, words: 3 });
    assert.match(stderr, /Counting .*notes\.txt/);
  });
}

test('a tool is accepted only after a yes, and is then given its key', needsSandbox(), async (t) => {
  const computer = await setUpComputer(t);
  dropTool(computer.env.YABBY_HOME, 'sky', 'printf %s "$KEY" | wc -c', { hosts: ['api.test'], secrets: ['KEY'] });
  const unasked = await computer.run(['tools', 'accept', 'sky']);
  assert.equal(unasked.code, 1);
  assert.match(unasked.stderr, /Send its arguments to api\.test.*Add --yes/s);

  const terminal = startOnTerminal(t, ['tools', 'accept', 'sky'], computer);
  await terminal.shows('Accept it?');
  terminal.type('y\r');
  await terminal.shows('yabby tools key sky KEY');
  assert.equal(await terminal.ended, 0);
  await computer.run(['tools', 'key', 'sky', 'KEY', '--store', 'file'], { input: 'twelve-chars\n' });
  assert.equal((await computer.run(['tools', 'run', 'sky'])).stdout, '12\n');
});
