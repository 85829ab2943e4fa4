import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { until } from '../../../test/until.ts';
import { startYabby } from '../../../test/yabby.ts';
import { resource } from '../system/paths.ts';

const upload = (name, bytes) => ({ name, base64: Buffer.from(bytes).toString('base64') });
const keysOf = (sessions) => sessions.map(({ key }) => key);

test('conversations are listed, paged, renamed and searched', async (t) => {
  const yabby = await startYabby(t);
  for (const [sessionKey, text] of Object.entries({ a: 'Plan\n周五去苏州看展', b: 'Learn C++ at 100%', c: 'Other' }))
    await yabby.ask(text, { sessionKey });
  const [c, b] = await yabby.call('sessions.list', { limit: 2 });
  assert.deepEqual([c.title, keysOf(await yabby.call('sessions.list', { before: b.updatedAt }))], ['Other', ['a']]);
  await yabby.call('sessions.update', { key: 'c', title: 'Taxes' });
  for (const [query, keys] of Object.entries({
    苏州: ['a'],
    'c++ LEARN': ['b'],
    '%': ['b'],
    taxes: ['c'],
    '"x" a-b': [],
    scratch: [],
  })) {
    assert.deepEqual(keysOf(await yabby.call('sessions.list', { query })), keys, query);
  }
});

test('a long conversation comes in pages, and exports whole', async (t) => {
  const yabby = await startYabby(t, { files: { 'a*.txt': 'apples' } });
  await yabby.use('read_file', { path: 'a*.txt' });
  await yabby.ask('Second ../question');
  const newest = await yabby.call('sessions.get', { key: 'main', limit: 2 });
  const earlier = await yabby.call('sessions.get', { key: 'main', before: newest.messages[0].id });
  assert.deepEqual(
    [newest, earlier].map((page) => [page.messages.length, page.calls.length, page.hasEarlier]),
    [
      [2, 0, true],
      [3, 1, false],
    ],
  );

  const markdown = await yabby.call('sessions.export', { key: 'main' });
  assert.equal(markdown.fileName, 'Use read file.md');
  assert.match(markdown.content, /- Read a\\\*\.txt \(done\).*Second \.\.\/question/s);
  assert.equal(
    JSON.parse((await yabby.call('sessions.export', { key: 'main', format: 'json' })).content).calls[0].output,
    'apples',
  );
});

test('a reset frees the key and its label, and keeps the old conversation', async (t) => {
  const yabby = await startYabby(t, { files: { 'a.txt': 'apples' } });
  await yabby.use('read_file', { path: 'a.txt' });
  const { archivedAs } = await yabby.call('sessions.reset', { key: 'main' });
  await yabby.ask('Afresh.');
  assert.equal(yabby.claude.requests.at(-1).messages.length, 1);
  const sessions = await yabby.call('sessions.list');
  assert.deepEqual(
    sessions.map(({ key, untrustedSource }) => [key, untrustedSource]),
    [
      ['main', null],
      [archivedAs, `the file ${yabby.path('a.txt')}`],
    ],
  );
});

test('deleting stops the run and removes the files, and its changes can still be undone', async (t) => {
  const yabby = await startYabby(t);
  yabby.claude.reply({ calls: [{ name: 'write_file', input: { path: 'made.txt', content: 'x' } }] }, { hang: true });
  const runId = await yabby.send('Go.', { attachments: [upload('a.txt', 'a')] });
  await until(() => yabby.claude.requests.length === 2);
  await yabby.call('sessions.delete', { key: 'main' });
  assert.deepEqual(
    [await yabby.call('sessions.list'), await yabby.call('runs.list'), readdirSync(yabby.core.paths.scratch)],
    [[], [], []],
  );
  await yabby.call('changes.undo', { runId });
  assert.deepEqual(readdirSync(yabby.folder), []);
});

test('attached files are untrusted, stay in the scratch folder, and pictures are shown to the model', async (t) => {
  const yabby = await startYabby(t);
  const picture = readFileSync(resource('icons', 'tray-idle.png'));
  await yabby.ask('', { attachments: [upload('../../notes.txt', 'apples'), upload('icon.png', picture)] });
  const { session, messages } = await yabby.call('sessions.get', { key: 'main' });
  assert.match(session.untrustedSource, /attached file/);
  assert.ok(yabby.claude.rawRequests[0].includes(picture.toString('base64')));
  assert.match(
    (await yabby.call('images.get', { image: messages[0].attachments[1].image })).dataUrl,
    /^data:image\/png/,
  );

  const [, copy] = /A copy is at ([^\\]+)/.exec(yabby.claude.rawRequests[0]);
  assert.equal(path.dirname(path.dirname(copy)), yabby.core.paths.scratch);
  assert.equal((await yabby.use('read_file', { path: copy })).output, 'apples');
  symlinkSync(yabby.path('planted'), path.join(path.dirname(copy), 'next.txt'));
  await yabby.ask('', { attachments: [upload('next.txt', 'pears')] });
  assert.equal(existsSync(yabby.path('planted')), false);
});

test('a bad request names its cause, and leaves nothing behind', async (t) => {
  const yabby = await startYabby(t);
  const send = (params) => ['chat.send', { sessionKey: 'main', message: 'hi', ...params }];
  for (const [[method, params], cause] of [
    [['constructor', {}], /no method/],
    [['desktop.pickFolder', {}], /desktop app/],
    [send({ message: ' ' }), /empty/],
    [send({ message: undefined, text: 'hi' }), /"message" is missing.*Unknown argument "text"/],
    [send({ message: 'x'.repeat(1_000_001) }), /1,000,000/],
    [send({ agent: 'nobody' }), /no agent "nobody".*default/],
    [send({ folders: [yabby.path('missing')] }), /does not exist/],
    [send({ attachments: [{ name: 'a.txt', base64: 'data:text/plain;base64,!!' }] }), /base64/],
    [['settings.update', { dailyCap: -1 }], /dailyCap/],
    [['settings.update', { workingFolder: yabby.env.HOME }], /not granted/],
  ]) {
    assert.match((await yabby.core.dispatch(method, params)).error, cause);
  }
  assert.deepEqual(await yabby.call('sessions.list'), []);
});

test('the log can be filtered, paged and followed', async (t) => {
  const yabby = await startYabby(t);
  await yabby.call('logs.list', { follow: true });
  await yabby.use('read_file', { path: 'missing.txt' });
  await yabby.ask('hi');
  const warnings = await yabby.call('logs.list', { level: 'warn' });
  assert.deepEqual(
    warnings.lines.map(({ area, message }) => [area, message]),
    [['tools', 'read_file failed']],
  );
  const first = await yabby.call('logs.list', { area: 'runs', query: 'ENDED', limit: 1 });
  const second = await yabby.call('logs.list', { area: 'runs', query: 'ENDED', cursor: first.next });
  assert.deepEqual(
    [second.lines[0], first.lines[0]],
    yabby.payloads('log').filter(({ area }) => area === 'runs'),
  );
});
