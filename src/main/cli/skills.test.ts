import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { setUpComputer } from '../../../test/command.ts';
import { skillFile } from '../../../test/skills.ts';
import { writeFiles } from '../../../test/temporary.ts';
import { startOnTerminal } from '../../../test/terminal.ts';

test('a skill is added after a review, asked for by name, updated past a conflict, and removed', async (t) => {
  const files = { 'greet/SKILL.md': skillFile('greet', 'Say hello.'), 'greet/scripts/go.sh': 'echo \x1b[2Jhidden' };
  const computer = await setUpComputer(t, { files });
  const unasked = await computer.run(['skills', 'add', 'greet']);
  assert.equal(unasked.code, 1);
  assert.match(unasked.stderr, /scripts\/go\.sh .*Script.*Add --yes/s);

  const terminal = startOnTerminal(t, ['skills', 'add', 'greet'], computer);
  await terminal.shows('Go ahead?');
  terminal.type('scripts/go.sh\r');
  await terminal.shows('| echo \\u{1b}[2Jhidden');
  await terminal.shows('Go ahead?');
  terminal.type('y\r');
  assert.equal(await terminal.ended, 0);
  const listed = (await computer.json(['skills', 'list'])).find(({ name }) => name === 'greet');
  assert.equal(listed.description, 'The greet skill.');
  computer.claude.reply('Hello.');
  await computer.run(['ask', '/greet Ada']);
  assert.match(computer.claude.rawRequests.at(-1), /Say hello\./);

  writeFiles(listed.folder, { 'SKILL.md': skillFile('greet', 'Say hi.') });
  writeFiles(computer.folder, { 'greet/SKILL.md': skillFile('greet', 'Say good day.') });
  const conflict = await computer.run(['skills', 'update', 'greet', '--yes']);
  assert.equal(conflict.code, 1);
  assert.match(conflict.stderr, /Say hi\..*Say good day\..*--keep mine/s);
  await computer.json(['skills', 'update', 'greet', '--yes', '--keep', 'theirs']);
  assert.match(readFileSync(`${listed.folder}/SKILL.md`, 'utf8'), /Say good day/);
  await computer.json(['skills', 'remove', 'greet', '--yes']);
  assert.match((await computer.run(['skills', 'show', 'greet'])).stderr, /There is no skill "greet"/);
});
