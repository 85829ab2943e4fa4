import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import Database from 'better-sqlite3';
import { temporaryFolder } from '../../../test/temporary.ts';
import { startYabby } from '../../../test/yabby.ts';

const widest = (scope) => (approval) => ({
  decision: 'allow',
  choice: approval.grants.find(({ label }) => label.startsWith(scope)).id,
});

test('a grant reaches as far as its words say, is listed, and can be revoked', async (t) => {
  const yabby = await startYabby(t);
  const file = path.join(temporaryFolder({ 'a.txt': 'outside' }), 'a.txt');
  const prompts = async (sessionKey, answer) =>
    (await yabby.use('read_file', { path: file }, { sessionKey, answer })).approvals.length;

  assert.deepEqual(
    [await prompts('a', () => 'allow'), await prompts('a', widest('In this conversation')), await prompts('a')],
    [1, 1, 0],
  );
  assert.equal(await prompts('b', widest('Always')), 1);
  await yabby.restart();
  assert.equal(await prompts('c'), 0);

  const grants = await yabby.call('grants.list');
  assert.deepEqual(
    grants.map(({ scope }) => scope),
    ['launch', 'conversation', 'always'],
  );
  await yabby.call('grants.revoke', { id: grants[2].id });
  assert.equal(await prompts('c'), 1);
});

test('what must not be granted is refused by name', async (t) => {
  const yabby = await startYabby(t);
  mkdirSync(path.join(yabby.env.HOME, '.ssh'));
  for (const [rule, cause] of [
    [{ kind: 'folder', path: '/' }, /whole disk/],
    [{ kind: 'folder', path: '~/.ssh' }, /credentials/],
    [{ kind: 'folder', path: yabby.env.YABBY_HOME }, /own data/],
    [{ kind: 'folder', path: yabby.path('missing') }, /does not exist/],
    [{ kind: 'command', words: ['sh', '-c'], hosts: ['a.test'], afterUntrusted: false }, /could run anything/],
    [{ kind: 'url', template: 'https://*.test/' }, /no star in the host/],
  ]) {
    await assert.rejects(yabby.call('grants.add', { rule }), cause);
  }
});

test('a policy that cannot be read allows nothing, until the bad grant is revoked', async (t) => {
  const yabby = await startYabby(t, { files: { 'a.txt': 'a' } });
  new Database(yabby.core.paths.database).exec("INSERT INTO grants VALUES ('bad', '{', NULL, 0)").close();
  assert.equal((await yabby.use('read_file', { path: 'a.txt' })).state, 'denied');
  await yabby.call('grants.revoke', { id: 'bad' });
  assert.equal((await yabby.use('read_file', { path: 'a.txt' })).state, 'done');
});

test('a limited list has every standing grant, and the newest of those for one conversation', async (t) => {
  const yabby = await startYabby(t);
  await yabby.call('grants.add', { rule: { kind: 'site', site: 'https://example.com' } });
  for (const sessionKey of ['first', 'second']) await yabby.ask('Hi', { sessionKey, folders: [temporaryFolder()] });
  const listed = async (limit) => (await yabby.call('grants.list', { limit })).map((it) => it.sessionKey ?? it.scope);
  assert.deepEqual(await listed(0), ['launch', 'always']);
  assert.deepEqual(await listed(1), ['launch', 'always', 'second']);
  assert.deepEqual(await listed(), ['launch', 'always', 'first', 'second']);
});
