import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setUpComputer } from '../../../test/command.ts';
import { delegating, scripts } from '../../../test/delegating.ts';

test('an agent is made, copied, asked and handed over from the command line', async (t) => {
  const { claude, folder, json, run, serve } = await setUpComputer(t);
  await serve();
  const limits = ['--tools', 'Delegate, write_file', '--folder', '.', '--memory', 'own', '--budget', '$2.50'];
  await json(['agents', 'add', 'clerk', '--instructions', '-', ...limits], { input: '\uFEFFBe brief.\r\n' });
  const { instructions, tools, folders, budget } = await json(['agents', 'copy', 'clerk', 'twin']);
  assert.deepEqual([instructions, tools, folders, budget], ['Be brief.', ['delegate', 'write_file'], [folder], 2.5]);
  assert.match((await run(['agents', 'show', 'twin'])).stdout, /Tools +delegate, write_file[\s\S]*Be brief/);

  const write = { name: 'write_file', input: { path: '.envrc', content: '' } };
  claude.respond(scripts({ Goal: [delegating('Job')], Job: [write] }));
  const { code, stderr } = await run(['ask', 'Goal', '--agent', 'clerk']);
  assert.deepEqual([code, /no terminal to ask on: Write .envrc/.test(stderr)], [1, true]);

  assert.deepEqual(await json(['agents', 'uses', 'agent', 'clerk']), ['2 conversations']);
  await json(['agents', 'remove', 'clerk', '--replacement', 'twin']);
});
