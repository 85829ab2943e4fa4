import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setUpComputer } from '../../../test/command.ts';
import { SERVICE_KEY, startService } from '../../../test/openai-server.ts';

test('a provider and an agent are set up, used and removed from the command line', async (t) => {
  const { claude, json, run } = await setUpComputer(t);
  const { url, model } = await startService(t, 'deepseek');
  const adding = ['providers', 'add', 'deepseek', '--url', url, '--key', '--store', 'file', '--window', '64000'];
  assert.equal((await json(adding, { input: `${SERVICE_KEY}\n` })).keySource, 'file');
  assert.match(
    (await run(['providers', 'test', 'deepseek'])).stdout,
    /deepseek-flash +64,000 +cloud, capped by tokens/,
  );

  const agent = await json(['agents', 'add', 'work', '--model', model, '--fallbacks', 'claude/claude-sonnet-5-6']);
  assert.deepEqual([agent.model, agent.fallbacks.length, agent.localOnly], [model, 1, false]);
  assert.match((await run(['agents', 'set', 'wrok', '--local-only'])).stderr, /no agent "wrok"/);
  assert.equal((await run(['ask', 'Hi', '--agent', 'work'])).stdout, 'Hello from the service\n');
  assert.match((await run(['usage'])).stdout, /, and [\d,]+ of 1,000,000 tokens with no known price/);
  await json(['agents', 'set', 'default', '--fallbacks', model]);
  claude.reply({ status: 401 });
  assert.match((await run(['ask', 'Hi'])).stderr, /^Switched from claude\S+ to deepseek\S+ Claude refused/);
  await json(['agents', 'set', 'default', '--fallbacks', '']);
  const { code, stderr } = await run(['agents', 'set', 'work', '--local-only']);
  assert.deepEqual([code, /counts as a cloud model/.test(stderr)], [1, true]);
  assert.match((await run(['agents', 'set', 'work', '--model', 'default', '--fallbacks', ''])).stdout, /default +none/);
  assert.deepEqual(await json(['providers', 'remove', 'deepseek']), { removed: 'deepseek' });
  assert.deepEqual(await json(['providers', 'list']), []);
});
