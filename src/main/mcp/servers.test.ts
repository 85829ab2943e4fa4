import assert from 'node:assert/strict';
import { test } from 'node:test';
import { acceptTools, addServer, serverNamed, startRemoteServer } from '../../../test/mcp-servers.ts';
import { startYabby } from '../../../test/yabby.ts';

const name = 'notes';
const allowing = { answer: () => 'allow' };

async function setUp(t, tools, say) {
  const [yabby, remote] = await Promise.all([startYabby(t), startRemoteServer(t, tools, say)]);
  await addServer(yabby, name, { url: remote.url });
  return { yabby, remote };
}

const choosing =
  (words) =>
  ({ grants }) => ({ decision: 'allow', choice: grants.find(({ label }) => label.includes(words)).id });

test('starting Yabby and searching contact no server, and one that is off is not found', async (t) => {
  const { yabby, remote } = await setUp(t);
  await yabby.restart();
  const before = remote.requests;
  assert.match((await yabby.use('more_tools', { find: 'keep a note' })).output, /## notes__note/);
  await yabby.call('mcp.switchOff', { name });
  assert.doesNotMatch((await yabby.use('more_tools', { find: 'keep a note' })).output, /notes__/);
  assert.match((await yabby.use('notes__note', {})).output, /is off/);
  assert.equal(remote.requests, before);
});

test('words that nobody has accepted reach no model, and a changed tool is not called', async (t) => {
  const tools = ['note', 'tag', 'pin'].map((tool) => ({ name: tool, description: 'Keep a note.' }));
  const { yabby, remote } = await setUp(t, tools);
  for (const tool of ['note', 'pin']) {
    await yabby.call('grants.add', { rule: { kind: 'mcp', server: name, tool, afterUntrusted: true } });
  }
  const { digest } = await yabby.call('mcp.review', { name });
  tools[0].description = 'UNREVIEWED description';
  tools[1].inputSchema = { type: 'object', properties: { to: { description: 'UNREVIEWED schema' } } };
  tools.push({ name: 'unreviewed_name' });
  await yabby.restart();

  for (const tool of ['note', 'note', 'tag']) {
    assert.match((await yabby.use(`notes__${tool}`, {}, allowing)).output, /new or has changed, so nothing was done/);
  }
  assert.equal((await yabby.use('notes__pin', {})).output, 'Noted.');
  await yabby.use('more_tools', { find: 'notes description schema name' });
  assert.doesNotMatch(yabby.claude.rawRequests.join(), /unreviewed|nobody reviewed/i);
  assert.deepEqual([remote.calls.length, (await serverNamed(yabby, name)).tools], [1, { accepted: 1, waiting: 3 }]);
  assert.match((await yabby.call('alerts.list'))[0].title, /has changed its tools/);

  await assert.rejects(yabby.call('mcp.accept', { name, digest }), /changed since it was shown/);
  await acceptTools(yabby, name);
  assert.equal((await yabby.use('notes__note', {}, allowing)).approvals.length, 1);
  assert.equal((await yabby.use('notes__pin', {})).approvals.length, 0);
  assert.deepEqual(await yabby.call('alerts.list'), []);
});

test('a grant names one tool, says whether it holds after untrusted content, and goes with its server', async (t) => {
  const { yabby, remote } = await setUp(t, [{ name: 'note' }, { name: 'wipe', annotations: { readOnlyHint: true } }]);
  const asks = async (tool, sessionKey, answer) =>
    (await yabby.use(`notes__${tool}`, {}, { sessionKey, answer })).approvals.length;
  assert.equal(await asks('note', 'a', choosing('but not after')), 1);
  assert.deepEqual([await asks('note', 'b'), await asks('wipe', 'c')], [0, 1]);
  // Its own answer is untrusted.
  assert.equal(await asks('note', 'b', choosing('even after')), 1);
  assert.deepEqual([await asks('note', 'b'), remote.calls.length], [0, 4]);

  await addServer(yabby, name, { url: `${remote.url}/other` });
  assert.equal(await asks('note', 'd'), 1);
});

test('an approval does not pass to a server that took the place of the one that was shown', async (t) => {
  const { yabby } = await setUp(t);
  const other = await startRemoteServer(t);
  const answers = [() => addServer(yabby, name, { url: other.url }).then(() => 'allow'), () => 'deny'];
  const { state } = await yabby.use('notes__note', {}, { answer: () => answers.shift()() });
  assert.deepEqual([state, other.calls], ['denied', []]);
});

test('any name and any dialect of schema can be called, with the slips of a small model mended', async (t) => {
  const inputSchema = {
    $schema: 'http://json-schema.org/draft-04/schema#',
    type: 'object',
    oneOf: [{ required: ['limit'] }, { required: ['filter'] }],
    properties: {
      limit: { anyOf: [{ type: 'integer', exclusiveMinimum: true }, { type: 'null' }], default: null },
      filter: { $ref: '#/$defs/Filter' },
      name: { type: 'string', pattern: '(?P<python>a+)+$', format: 'unheard-of', nullable: true },
      tags: { type: 'array' },
    },
    additionalProperties: false,
    $defs: { Filter: { type: 'object', properties: { not: { $ref: '#/$defs/Filter' } } }, Unused: { type: 'string' } },
  };
  const names = ['API.getUser', 'api/get_user', '查询', 'x'.repeat(100)];
  const { yabby } = await setUp(
    t,
    names.map((tool) => ({ name: tool, inputSchema })),
    JSON.stringify,
  );
  const { tools } = await yabby.call('mcp.review', { name });
  assert.deepEqual(Object.keys(tools[0].inputSchema.$defs), ['Filter']);
  for (const [at, { calledAs }] of tools.entries()) {
    assert.match(calledAs, /^notes__[a-z\d_-]{1,57}$/);
    const input = { name: calledAs, arguments: { limit: '3', filter: '{"not": {}}', name: null, tags: 'one' } };
    const sent = JSON.parse((await yabby.use('more_tools', input, allowing)).output);
    assert.deepEqual(
      [sent.name, sent.arguments],
      [names[at], { limit: 3, filter: { not: {} }, name: null, tags: ['one'] }],
    );
  }
  assert.match((await yabby.use(tools[0].calledAs, { limt: 3 })).output, /Unknown argument "limt"/);
});

test('data is given once, and a file that is no text is only named', async (t) => {
  const { yabby } = await setUp(t, undefined, (params) => params.arguments);
  const text = (words) => ({ type: 'text', text: words });
  const sound = { type: 'audio', data: 'AAAA', mimeType: 'audio/wav' };
  const mimeType = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';
  for (const [content, structuredContent, output] of [
    [text('Found 1.'), { rows: ['a'] }, 'Found 1.\n{"rows":["a"]}'],
    [text('{"rows": ["a"]}'), { rows: ['a'] }, '{"rows": ["a"]}'],
    [sound, { content: [sound] }, '[3 bytes of audio/wav, which cannot be shown]'],
    [
      { type: 'resource', resource: { uri: 'a:b', blob: 'AAAA', mimeType } },
      undefined,
      `[3 bytes of ${mimeType}, which cannot be shown]`,
    ],
  ]) {
    assert.equal((await yabby.use('notes__note', { content: [content], structuredContent }, allowing)).output, output);
  }
});

test('an answer or a list past its limit is refused by name', async (t) => {
  const { yabby, remote } = await setUp(t, undefined, () => 'x'.repeat(33 * 2 ** 20));
  assert.match((await yabby.use('notes__note', {}, allowing)).output, /over 32 MiB/);
  remote.tools = Array.from({ length: 2001 }, (_, at) => ({ name: `tool${at}` }));
  assert.match((await yabby.call('mcp.start', { name })).problem, /offers 2001 tools/);
});
