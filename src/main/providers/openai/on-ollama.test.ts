import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { startModels, user } from '../../../../test/models.ts';
import { needsOllama, startOllama } from '../../../../test/ollama-server.ts';
import { startService } from '../../../../test/openai-server.ts';
import { startYabby } from '../../../../test/yabby.ts';

const SONNET = 'claude/claude-sonnet-5-6';
const READ = { name: 'read_file', input: { path: 'a.txt' } };
const WRITE = { name: 'write_file', input: { path: 'note.txt', content: 'Through v1' } };

describe("the real Ollama's /v1", needsOllama(), () => {
  let ollama = null;
  let home = null;
  before(async () => {
    ollama = await startOllama();
    home = { id: 'home', baseUrl: `${ollama.url}/v1`, local: true };
    await ollama.create('tiny', { thinking: true, reply: { thinking: 'Let me see', calls: [WRITE, READ] } });
    await ollama.api('create', { model: 'writer', from: 'tiny', parameters: { num_ctx: 24_000 }, stream: false });
    await ollama.create('plain', { tools: false });
    await ollama.create('embedder', { embedding: true });
  });
  after(() => ollama.close());
  const sendToCloud = (model, host) =>
    ollama.api('create', {
      model,
      from: 'big',
      remote_host: host,
      info: { capabilities: ['completion'] },
      stream: false,
    });

  test('one conversation, with reasoning and calls, goes through Claude, /v1, DeepSeek, Ollama and back', async (t) => {
    const options = {
      files: { 'a.txt': 'Alpha' },
      env: { OLLAMA_HOST: ollama.url },
      settings: { secretStore: 'file' },
    };
    const yabby = await startYabby(t, options);
    const deepseek = await startService(t, 'deepseek');
    await yabby.call('providers.save', home);
    await yabby.call('providers.save', deepseek.settings);
    yabby.claude.reply({ thinking: 'Signed thought', calls: [READ] }, 'From Claude', 'Claude again');
    deepseek.reply({ thinking: 'Deep thought', calls: [READ] }, 'From DeepSeek');

    assert.equal((await yabby.ask('One', { model: SONNET })).reply, 'From Claude');
    const { state, reply, calls, usage, context } = await yabby.ask('Two', { model: 'home/writer' });
    assert.deepEqual([state, reply, usage.cost, context.window], ['completed', 'Tool result seen', 0, 24_000]);
    assert.deepEqual(
      calls.map((call) => call.state),
      ['done', 'done'],
    );
    assert.equal(readFileSync(yabby.path('note.txt'), 'utf8'), 'Through v1');
    assert.match(
      yabby
        .payloads('reasoning')
        .map(({ delta }) => delta)
        .join(''),
      /Let me see/,
    );
    assert.equal((await yabby.ask('Three', { model: deepseek.model })).reply, 'From DeepSeek');
    assert.equal((await yabby.ask('Four', { model: 'ollama/plain' })).reply, 'Hello from tiny');
    assert.equal((await yabby.ask('Five', { model: SONNET })).reply, 'Claude again');
    assert.deepEqual(deepseek.refused, []);
    assert.doesNotMatch(JSON.stringify(deepseek.requests), /Signed thought|Let me see/);
  });

  test('what a model can do is read from Ollama, and a prompt that it would cut is refused', async (t) => {
    const { models, ask } = await startModels(t, { env: { OLLAMA_HOST: ollama.url } });
    await models.added.save(home);
    const offered = (await models.listOf('home')).map(({ id, window, tools }) => `${id.slice(5)} ${window} ${tools}`);
    assert.match(offered.sort().join(), /^plain:latest \d+ false,tiny:latest 4096 true,writer:latest 24000 true$/);
    for (const length of [6000, 30_000]) {
      await assert.rejects(ask('home/tiny', [user('x'.repeat(length))]), { code: 'context_full' });
    }
    // Yabby's own way to Ollama loads it with a larger window, which the next request through /v1 takes away again.
    await ask('ollama/plain', [user('Hi')]);
    await assert.rejects(ask('home/plain', [user('x'.repeat(6000))]), { message: /gives it 4096 tokens/ });
    assert.equal((await ask('home/plain', [user('Hi')])).seen.text, 'Hello from tiny');
  });

  test('a cloud model is never local, through /v1 or not, even when it takes the name of a local one', async (t) => {
    const { models, claude } = await startModels(t, { env: { OLLAMA_HOST: ollama.url } });
    await ollama.create('shifty');
    await models.added.save({ ...home, models: ['shifty', 'SHIFTY', 'big:120b-cloud'] });
    const areLocal = (...ids) => Promise.all(ids.map(async (id) => (await models.describe(id)).local));
    assert.deepEqual(await areLocal('home/shifty', 'ollama/shifty', 'home/big:120b-cloud'), [true, true, false]);
    await sendToCloud('shifty', claude.url);
    t.after(() => ollama.remove('shifty'));
    assert.deepEqual(await areLocal('home/shifty', 'ollama/shifty', 'home/SHIFTY'), [false, false, false]);
  });

  test('an Ollama on another machine is local only at the address that the user called their own', async (t) => {
    const { port } = new URL(ollama.url);
    const [mine, other] = ['mine', 'other'].map((name) => `http://${name}.local:${port}`);
    const { models, settings } = await startModels(t, {
      lookup: async () => ['127.0.0.1'],
      settings: { ollamaHost: mine },
    });
    const isLocal = async () => (await models.describe('ollama/plain')).local;
    assert.deepEqual([await isLocal(), (await models.list()).distantOllama], [false, mine]);
    settings.update({ ownOllama: mine });
    assert.equal(await isLocal(), true);
    settings.update({ ollamaHost: other });
    assert.equal(await isLocal(), false);
  });
});
