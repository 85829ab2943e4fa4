import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { needsOllama, startOllama } from '../../../test/ollama-server.ts';
import { startYabby } from '../../../test/yabby.ts';

const SONNET = 'claude/claude-sonnet-5-6';
const READ = { name: 'read_file', input: { path: 'a.txt' } };
const WRITE = { name: 'write_file', input: { path: 'note.txt', content: 'From a local model' } };

describe('the whole core on the real Ollama', needsOllama(), () => {
  let ollama = null;
  before(async () => {
    ollama = await startOllama();
    await ollama.create('writer', { thinking: true, reply: { thinking: 'Let me see', calls: [WRITE] } });
  });
  after(() => ollama.close());
  const start = (t, env) => startYabby(t, { files: { 'a.txt': 'Alpha' }, env: { OLLAMA_HOST: ollama.url, ...env } });

  test('with no key and no set-up, a local model writes a file, for free', async (t) => {
    const yabby = await start(t, { ANTHROPIC_API_KEY: undefined });
    const { state, model, reply, usage } = await yabby.ask('Write a note.');
    assert.deepEqual([state, model, reply, usage.cost], ['completed', 'ollama/writer', 'Tool result seen', 0]);
    assert.equal(readFileSync(yabby.path('note.txt'), 'utf8'), WRITE.input.content);
  });

  test('a 6,000-token prompt is read whole and its window is shown; one that cannot fit is refused', async (t) => {
    const yabby = await start(t);
    const model = await ollama.create('talker', { tools: false });
    const short = await yabby.ask('x', { model, sessionKey: 'short' });
    const long = await yabby.ask('x'.repeat(6001), { model });
    assert.equal(long.usage.inputTokens - short.usage.inputTokens, 6000);
    assert.deepEqual([long.state, long.context.window], ['completed', 16_384]);
    const { state, problem } = await yabby.ask('x'.repeat(17_000), { model, sessionKey: 'longer' });
    assert.deepEqual([state, problem.code], ['failed', 'context_full']);
  });

  test('a conversation with thinking and calls goes from Claude to Ollama and back', async (t) => {
    const yabby = await start(t);
    const { claude } = yabby;
    claude.reply({ thinking: 'I should read it', calls: [READ] }, 'It says Alpha.');
    const states = [];
    for (const model of [SONNET, 'ollama/writer', SONNET]) {
      const run = await yabby.ask('Go on.', { model });
      states.push([run.model, run.state, ...run.calls.map((call) => call.state)].join());
    }
    assert.deepEqual(states, [`${SONNET},completed,done`, 'ollama/writer,completed,done', `${SONNET},completed`]);
    assert.deepEqual([claude.refused, claude.dropped], [[], []]);
    const [, second, last] = claude.rawRequests;
    assert.ok(last.startsWith(second.slice(0, -']}'.length)));
    assert.match(last, /I should read it.*From a local model.*Tool result seen/);
    assert.doesNotMatch(last, /Let me see/);
  });

  test('the arguments of a call through more_tools arrive whole', async (t) => {
    const yabby = await start(t);
    const reply = { calls: [{ name: 'more_tools', input: { name: READ.name, arguments: READ.input } }] };
    const run = await yabby.ask('Read it.', { model: await ollama.create('finder', { reply }) });
    assert.deepEqual([run.calls[0].tool, run.calls[0].output, run.reply], ['read_file', 'Alpha', 'Tool result seen']);
  });

  test('a call written as text, with "2" for 2, runs', async (t) => {
    const yabby = await start(t);
    const reply = JSON.stringify({ name: 'read_file', parameters: { path: 'a.txt', limit: '2' } });
    const run = await yabby.ask('Read it.', { model: await ollama.create('sloppy', { reply }) });
    assert.deepEqual([run.calls[0].output, run.reply], ['Alpha', 'Tool result seen']);
  });

  test('a conversation whose model was removed opens, and sending offers others', async (t) => {
    const yabby = await start(t);
    await yabby.ask('Hi', { model: await ollama.create('doomed') });
    await ollama.remove('doomed');
    await yabby.restart();
    assert.equal((await yabby.call('sessions.get', { key: 'main' })).messages.at(-1).content, 'Hello from tiny');
    const { problem } = await yabby.ask('Still there?');
    assert.equal(problem.code, 'no_model');
    assert.match(problem.message, /doomed.*switch to claude\/claude-sonnet-5-6.*ollama\//);
    assert.equal((await yabby.ask('And now?', { model: SONNET })).state, 'completed');
  });
});
