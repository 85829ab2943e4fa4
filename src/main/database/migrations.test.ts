import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import { test } from 'node:test';
import { memoryText, withFirstSchema } from '../../../test/first-schema.ts';
import { startYabby } from '../../../test/yabby.ts';
import { readOnly } from './inspect.ts';
import { MIGRATIONS } from './migrations.ts';

test('the first schema is as it was released', () => {
  assert.equal(hash('sha256', MIGRATIONS[0]).slice(0, 16), 'fedae4beba8efde8');
});

test('a data folder of the first schema opens whole, and its conversations go on', async (t) => {
  const { env, paths } = withFirstSchema({ conversations: 6, messages: 900, long: 400, memories: 20 });
  const queries = readOnly(paths.database, (database) =>
    database
      .pragma('table_list')
      .filter(({ name }) => !name.startsWith('sqlite_'))
      .map(({ name }) => {
        const columns = database.pragma(`table_info(${name})`).map((column) => `"${column.name}"`);
        return `SELECT ${columns} FROM ${name} ${name === 'agents' ? "WHERE id = 'default'" : ''} ORDER BY 1`;
      }),
  );
  const rows = () => readOnly(paths.database, (database) => queries.map((sql) => database.prepare(sql).all()));
  const before = rows();
  const yabby = await startYabby(t, { env, host: 'command' });
  assert.deepEqual(rows(), before);
  assert.deepEqual(
    readOnly(paths.database, (database) => database.pragma('foreign_key_check')),
    [],
  );
  assert.equal((await yabby.call('doctor.run')).find(({ name }) => name === 'Database').state, 'ok');

  assert.equal((await yabby.call('sessions.list')).length, 6);
  assert.equal((await yabby.call('memory.search', { query: memoryText(7), kinds: ['memory'] }))[0].id, 7);
  assert.equal((await yabby.call('changes.list'))[0].summary, 'Created 5 files');
  assert.equal((await yabby.call('grants.list')).filter(({ sessionKey }) => sessionKey === 'long').length, 2);
  const { messages } = await yabby.call('sessions.get', { key: 'long' });
  assert.equal((await yabby.ask('Go on', { sessionKey: 'long' })).reply, 'OK');
  assert.ok(yabby.claude.rawRequests.at(-1).includes(messages.at(-1).content));
  assert.equal((await yabby.call('tasks.add', { title: 'Use a newer table' })).state, 'pending');
});
