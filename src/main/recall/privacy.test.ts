import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { test } from 'node:test';
import Database from 'better-sqlite3';
import { startYabby } from '../../../test/yabby.ts';

const bytesOf = ({ core }) => ['', '-wal'].map((end) => readFileSync(core.paths.database + end, 'latin1')).join('');
const recalledBy = (yabby, query, params) => yabby.use('memory', { action: 'search', text: query }, params);

test('a model recalls nothing that is private, set aside or local only, and the owner nothing private', async (t) => {
  const yabby = await startYabby(t);
  yabby.claude.respond(() => 'Noted.');
  await yabby.call('agents.save', { id: 'diary' });
  await yabby.ask('parcel amber', { sessionKey: 'private', private: true });
  await yabby.ask('parcel birch', { sessionKey: 'local', agent: 'diary' });
  await yabby.ask('parcel cedar', { sessionKey: 'edited' });
  const [{ id: replaces }] = (await yabby.call('sessions.get', { key: 'edited' })).messages;
  await yabby.ask('parcel daisy', { sessionKey: 'edited', replaces });
  // The method would refuse, since no local model is running here.
  new Database(yabby.core.paths.database).exec("UPDATE agents SET local_only = 1 WHERE id = 'diary'").close();

  const parcels = (text) => text.match(/(?<=parcel )\w+/g).sort();
  assert.deepEqual(parcels((await recalledBy(yabby, 'parcel')).output), ['daisy']);
  const hits = await yabby.call('memory.search', { query: 'parcel', limit: 50 });
  assert.deepEqual(parcels(hits.map((hit) => hit.text).join('\n')), ['birch', 'cedar', 'daisy']);
});

test('recalled text brings its untrusted label along', async (t) => {
  const yabby = await startYabby(t);
  yabby.claude.reply('Noted.', 'Noted.');
  await yabby.ask('The walrus is clean', { sessionKey: 'clean' });
  await yabby.ask('The heron is not', { sessionKey: 'labelled', context: { text: 'A page', source: 'a web page' } });
  await yabby.call('memory.import', { messages: [{ id: 1, text: 'The otter came from elsewhere' }] });
  for (const [query, label] of Object.entries({ walrus: /^null$/, heron: /a web page/, otter: /imported/ })) {
    assert.match((await recalledBy(yabby, query, { sessionKey: query })).output, new RegExp(`The ${query}`));
    assert.match(String((await yabby.call('sessions.get', { key: query })).session.untrustedSource), label);
  }
});

test('a deleted conversation and a forgotten memory are in no index and no byte of the database', async (t) => {
  const yabby = await startYabby(t);
  yabby.claude.reply('Noted, zq7reply.', 'Noted.');
  await yabby.ask('My locker is zq7locker', { sessionKey: 'gone' });
  await yabby.ask('My zq8bicycle stays', { sessionKey: 'kept' });
  const { id } = await yabby.call('memory.add', { text: 'The safe is zq7safe', layer: 'note' });
  const search = async () => [
    (await yabby.call('memory.search', { query: 'zq7locker zq7safe' })).length,
    (await yabby.call('sessions.list', { query: 'zq7' })).length,
  ];
  assert.deepEqual(await search(), [3, 1]);
  assert.ok(bytesOf(yabby).includes('zq7'));

  await yabby.call('sessions.delete', { key: 'gone' });
  await yabby.call('memory.forget', { ids: [id] });
  assert.ok(!bytesOf(yabby).includes('zq7'));
  assert.deepEqual(await search(), [0, 0]);
  assert.equal((await yabby.call('memory.search', { query: 'zq8bicycle' }))[0].sessionKey, 'kept');
});

test('nothing stays of rows that earlier deletions had moved between pages', async (t) => {
  const yabby = await startYabby(t);
  const CONVERSATIONS = 12;
  const messages = Array.from({ length: 6000 }, (_, id) => {
    const conversation = (id * id + (id >> 3)) % CONVERSATIONS;
    return { id, conversation, text: `zq${conversation}zq `.repeat(1 + ((id * 7919) % 40)) };
  });
  await yabby.call('memory.import', { messages });
  for (let conversation = 0; conversation < CONVERSATIONS - 1; conversation++) {
    await yabby.call('memory.removeImported', { conversation });
    assert.ok(!bytesOf(yabby).includes(`zq${conversation}zq`), `Conversation ${conversation} has left a trace`);
  }
  await assert.rejects(yabby.call('memory.removeImported', {}), /Give either/);
  assert.equal((await yabby.call('memory.search', { query: 'zq11zq' })).length, 10);
  assert.equal(new Database(yabby.core.paths.database).pragma('integrity_check', { simple: true }), 'ok');
});

test('a large database is rewritten on quitting, and not while someone waits', async (t) => {
  const yabby = await startYabby(t);
  const { database } = yabby.core.paths;
  new Database(database).exec('CREATE TABLE ballast AS SELECT zeroblob(33 << 20); DROP TABLE ballast').close();
  await yabby.call('memory.import', { messages: [{ id: 1, text: 'zq7note' }] });
  assert.deepEqual(await yabby.call('memory.removeImported', { all: true }), { removed: 1 });
  assert.ok(statSync(database).size > 32 << 20);
  assert.ok(!bytesOf(yabby).includes('zq7'));
  await yabby.restart();
  assert.ok(statSync(database).size < 1 << 20);
});
