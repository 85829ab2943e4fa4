import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startService } from '../../../test/openai-server.ts';
import { startYabby } from '../../../test/yabby.ts';

const SONNET = 'claude/claude-sonnet-5-6';

async function start(t) {
  const yabby = await startYabby(t);
  const service = await startService(t, 'vllm');
  await yabby.call('providers.save', { ...service.settings, local: true });
  return {
    yabby,
    service,
    local: service.model,
    save: (changes) => yabby.call('agents.save', { id: 'work', ...changes }),
  };
}

test('an agent is made, changed in part, and falls back as it was told to', async (t) => {
  const { yabby, service, local, save } = await start(t);
  await save({ model: local, fallbacks: [SONNET] });
  assert.equal((await yabby.ask('Hi', { agent: 'work' })).model, local);
  service.close();
  const { name, model, fallbacks } = await save({ name: 'Work' });
  assert.deepEqual([name, model, fallbacks], ['Work', local, [SONNET]]);
  assert.equal((await yabby.ask('Hi')).model, SONNET);
  await assert.rejects(save({ fallbacks: [SONNET, SONNET] }), /twice/);
  await assert.rejects(save({ model: 'claude/typo' }), /no model named typo/);
  await assert.rejects(save({ fallbacks: ['nobody/model'] }), /does not know the model/);
});

test('a local-only agent cannot be given a cloud model, nor reach one that became so later', async (t) => {
  const { yabby, service, local, save } = await start(t);
  await assert.rejects(save({ localOnly: true }), /needs a local model of its own/);
  await save({ model: local, fallbacks: [SONNET] });
  await assert.rejects(save({ localOnly: true }), /sonnet.*counts as a cloud model/);
  await save({ localOnly: true, fallbacks: [] });
  await assert.rejects(save({ model: SONNET }), /counts as a cloud model/);
  await assert.rejects(save({ fallbacks: [SONNET] }), /counts as a cloud model/);

  const check = async () => (await yabby.call('doctor.run')).find(({ name }) => name === 'Agent work');
  assert.equal((await check()).detail, `${local}; local only`);
  await yabby.call('providers.save', { id: 'vllm', local: false });
  assert.equal((await check()).state, 'warning');
  assert.match((await yabby.ask('A secret', { agent: 'work' })).problem.message, /local only/);
  assert.deepEqual(service.requests, []);

  await yabby.call('providers.save', { id: 'vllm', local: true });
  service.close();
  const asked = yabby.claude.rawRequests.length;
  assert.doesNotMatch((await yabby.ask('A secret')).problem.message, /claude/);
  assert.deepEqual([yabby.claude.rawRequests.length, yabby.claude.requests], [asked, []]);
});

test('neither an agent nor a provider is removed while it is in use', async (t) => {
  const { yabby, local, save } = await start(t);
  await save({ model: local });
  await yabby.ask('Hi', { agent: 'work' });
  await assert.rejects(yabby.call('providers.remove', { id: 'vllm' }), /still used by the agent work/);
  await assert.rejects(yabby.call('agents.remove', { id: 'work' }), /still used by 1 conversation/);
  await assert.rejects(yabby.call('agents.remove', { id: 'default' }), /comes with Yabby/);
  await yabby.call('sessions.delete', { key: 'main' });
  await yabby.call('agents.remove', { id: 'work' });
  await yabby.call('providers.remove', { id: 'vllm' });
  assert.deepEqual(
    (await yabby.call('agents.list')).map(({ id }) => id),
    ['default', 'manager', 'worker'],
  );
});
