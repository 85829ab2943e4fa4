import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { addServer, startRemoteServer } from '../../../test/mcp-servers.ts';
import { startService } from '../../../test/openai-server.ts';
import { needsSandbox } from '../../../test/programs.ts';
import { addSkill } from '../../../test/skills.ts';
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

test('what an agent names must exist, and a replacement reaches all that used the old one', async (t) => {
  const { yabby, local, save } = await start(t);
  await assert.rejects(save({ tools: ['shell', 'shel'] }), /no tool "shel"/);
  await assert.rejects(save({ skills: ['juggling'] }), /no skill "juggling"/);
  await assert.rejects(save({ folders: [yabby.env.HOME] }), /not granted/);
  assert.deepEqual((await save({ tools: ['Read file', 'read_file', 'shell'] })).tools, ['read_file', 'shell']);
  await save({ model: local, localOnly: true, instructions: 'Be brief.' });
  await yabby.call('agents.copy', { from: 'work', id: 'twin' });
  await assert.rejects(yabby.call('agents.copy', { from: 'work', id: 'default' }), /already an agent/);

  const provider = { kind: 'provider', name: 'vllm' };
  assert.deepEqual(await yabby.call('references.list', provider), ['the agent work', 'the agent work copy']);
  await assert.rejects(yabby.call('references.replace', { ...provider, replacement: SONNET }), /cloud model/);
  await yabby.call('references.replace', { kind: 'tool', name: 'shell', replacement: 'terminal' });
  const { tools, instructions } = (await yabby.call('agents.list')).at(-1);
  assert.deepEqual([tools, instructions], [['read_file', 'terminal'], 'Be brief.']);

  await yabby.ask('A secret', { agent: 'work' });
  await yabby.call('memory.add', { text: 'A secret', agent: 'work' });
  await assert.rejects(yabby.call('agents.remove', { id: 'work' }), /1 conversation and 1 memory of its own/);
  await assert.rejects(yabby.call('agents.remove', { id: 'work', replacement: 'default' }), /is local only/);
  await yabby.call('agents.remove', { id: 'work', replacement: 'twin' });
  assert.equal((await yabby.call('memory.list')).memories[0].agent, 'twin');
  assert.equal((await yabby.call('sessions.list'))[0].agent, 'twin');
});

test('a skill or an MCP server that an agent uses goes only once replaced, which holds from the next turn', async (t) => {
  const yabby = await startYabby(t);
  for (const name of ['old', 'new']) await addSkill(yabby, name);
  await addServer(yabby, 'notes', { url: (await startRemoteServer(t)).url });
  await yabby.call('agents.save', { id: 'work', skills: ['old'], tools: ['notes__note'] });
  await yabby.ask('/old', { agent: 'work' });

  await assert.rejects(yabby.call('skills.reviewRemoval', { name: 'old' }), /used by the agent work/);
  await assert.rejects(yabby.call('mcp.remove', { name: 'notes' }), /used by the agent work/);
  await yabby.call('references.replace', { kind: 'skill', name: 'old', replacement: 'new' });
  await yabby.call('references.replace', { kind: 'tool', name: 'notes__note', replacement: 'write_file' });
  await yabby.call('skills.apply', { review: (await yabby.call('skills.reviewRemoval', { name: 'old' })).id });
  await yabby.call('mcp.remove', { name: 'notes' });

  await yabby.ask('/new');
  assert.match(yabby.claude.rawRequests.at(-1), /Do the new thing/);
  assert.equal(yabby.claude.requests.at(-1).tools[0].name, 'write_file');
});

test('a schedule that calls a skill uses it, and a replacement waits for the removal itself', async (t) => {
  const yabby = await startYabby(t);
  for (const name of ['old-one', 'new']) await addSkill(yabby, name);
  await yabby.call('schedules.create', {
    name: 'Daily',
    text: '/Old_one tides',
    when: { kind: 'every', minutes: 600 },
  });
  const schedule = async () => (await yabby.call('schedules.list'))[0];
  const review = async (name, replacement) => (await yabby.call('skills.reviewRemoval', { name, replacement })).id;
  await assert.rejects(review('old-one'), /used by the schedule Daily/);
  await yabby.call('skills.discard', { review: await review('old-one', 'new') });
  assert.equal((await schedule()).text, '/Old_one tides');
  await yabby.call('skills.apply', { review: await review('old-one', 'new') });
  assert.deepEqual([(await schedule()).text, (await schedule()).paused], ['/new tides', null]);
  await yabby.call('skills.apply', { review: await review('new', null) });
  assert.match((await schedule()).paused, /skill new/);
});

test("a message that an agent refuses leaves no attachment in the next conversation's folder", async (t) => {
  const yabby = await startYabby(t);
  await addSkill(yabby, 'report');
  await yabby.call('agents.save', { id: 'work', skills: [] });
  const attachments = [{ name: 'diary.txt', base64: btoa('A secret') }];
  await assert.rejects(yabby.send('/report', { agent: 'work', attachments }), /report/);
  await yabby.ask('Hello', { sessionKey: 'next' });
  const [, scratch] = yabby.claude.rawRequests[0].match(/Scratch folder: (.*?)\\n/);
  assert.equal(existsSync(`${scratch}/diary.txt`), false);
});

test(
  'an agent has only its tools and its folders, in the sandbox too, and cannot ask for more',
  needsSandbox(),
  async (t) => {
    const yabby = await startYabby(t, { files: { 'mine/a.txt': 'mine', 'b.txt': 'not mine' } });
    await yabby.call('agents.save', {
      id: 'kept',
      tools: ['read_file', 'shell', 'chart'],
      folders: [yabby.path('mine')],
    });
    const use = (name, input) => yabby.use(name, input, { agent: 'kept', answer: () => 'allow' });
    assert.match((await use('read_file', { path: 'a.txt' })).output, /mine/);
    assert.deepEqual(
      yabby.claude.requests[0].tools.map(({ name }) => name),
      ['read_file', 'shell', 'more_tools'],
    );
    assert.match((await use('write_file', { path: 'c.txt', content: '' })).output, /kept has no tool "write_file"/);
    assert.doesNotMatch((await use('more_tools', { find: 'mail chart' })).output, /email/);
    for (const [name, input] of [
      ['read_file', { path: '../b.txt' }],
      ['shell', { command: 'cat ../b.txt' }],
      ['shell', { command: 'cat ../b.txt', outside: true }],
    ]) {
      const { output, approvals } = await use(name, input);
      assert.deepEqual([output.includes('not mine'), approvals], [false, []]);
    }
    await assert.rejects(yabby.send('Hi', { folders: [yabby.folder] }), /kept to its own folders/);
  },
);

test('an agent with its own memory keeps to itself in both directions, and one with none has none', async (t) => {
  const yabby = await startYabby(t);
  await yabby.call('memory.add', { text: 'The boat is red' });
  await yabby.ask('The boat is old');
  await yabby.call('agents.save', { id: 'apart', memory: 'own' });
  const apart = { agent: 'apart', sessionKey: 'apart' };
  await yabby.ask('The boat is sunk', apart);
  await yabby.use('memory', { action: 'add', text: 'The boat is blue' }, apart);
  const known = async (agent) => {
    await yabby.use('memory', { action: 'search', text: 'boat' }, { agent, sessionKey: `asking ${agent}` });
    return [...new Set(yabby.claude.rawRequests.at(-1).match(/(?<=boat is )\w+/g))].sort();
  };
  await yabby.call('agents.save', { id: 'worker', memory: 'none' });
  assert.deepEqual(
    [await known('apart'), await known('default'), await known('worker')],
    [['blue', 'sunk'], ['old', 'red'], []],
  );
});
