import assert from 'node:assert/strict';
import { test } from 'node:test';
import { remembering, startRemembering } from '../../../test/memory.ts';
import { startService } from '../../../test/openai-server.ts';

/** Yabby with Claude, and the agent "home", which may use only a local model with an 8K window. */
async function start(t) {
  const yabby = await startRemembering(t);
  const service = await startService(t, 'vllm');
  await yabby.call('providers.save', { ...service.settings, local: true, window: 8192 });
  await yabby.addAgent('home', { localOnly: true, model: service.model });
  return Object.assign(yabby, { service, sentLocally: () => JSON.stringify(service.requests.at(-1)) });
}

test("what a local-only agent hears, writes or corrects reaches its own model, and no cloud model's prompt or search", async (t) => {
  const yabby = await start(t);
  const { id } = await yabby.add('Is in good health');
  const calls = [
    { action: 'add', text: 'Has migraines', own: false },
    { action: 'add', text: 'Takes a health tonic', layer: 'note' },
    { action: 'update', id, text: 'Has poor health' },
  ].map(remembering);
  yabby.service.reply(...calls.map((call) => ({ calls: [call] })));
  await yabby.ask('My health is wretched', { agent: 'home', sessionKey: 'home' });
  await yabby.ask('How is my health?', { agent: 'home', sessionKey: 'later' });
  assert.match(yabby.sentLocally(), /good health.*migraines.*poor health.*tonic/);

  await yabby.ask('How is my health?');
  for (const input of [
    { action: 'list' },
    { action: 'search', text: 'health migraine' },
    { action: 'add', text: 'Has health insurance' },
  ]) {
    assert.equal((await yabby.memory(input)).state, 'done');
  }
  assert.match(yabby.claude.rawRequests.join(), /good health/);
  assert.doesNotMatch(yabby.claude.rawRequests.join(), /migraines|poor health|tonic|wretched/);
});

test('a conversation that moves to a small window gets an opening that fits it', async (t) => {
  const yabby = await start(t);
  await yabby.call('memory.instruct', { text: 'Be brief. '.repeat(1900) });
  assert.doesNotMatch(await yabby.promptFor('Hello', { sessionKey: 'main' }), /does not fit/);
  assert.equal((await yabby.ask('Hello', { model: yabby.service.model })).state, 'completed');
  assert.match(yabby.sentLocally(), /Be brief.*does not fit/);
});
