import assert from 'node:assert/strict';
import { test } from 'node:test';
import Database from 'better-sqlite3';
import { startRemembering } from '../../../test/memory.ts';

test("a local-only agent's writes stay its own, its corrections of shared memories too", async (t) => {
  const yabby = await startRemembering(t);
  const { id } = await yabby.add('Is in good health');
  await yabby.addAgent('cloud');
  // Straight into the database, and the calls are made by hand, so that no local model is needed.
  new Database(yabby.core.paths.database).exec("UPDATE agents SET local_only = 1 WHERE id = 'default'").close();
  for (const input of [
    { action: 'add', text: 'Has migraines', own: false },
    { action: 'update', id, text: 'Has poor health' },
  ]) {
    assert.equal((await yabby.call('tools.run', { sessionKey: input.action, name: 'memory', input })).state, 'done');
  }
  assert.deepEqual(await yabby.texts({ agent: 'default' }), ['Has migraines', 'Has poor health']);

  for (const input of [
    { action: 'list' },
    { action: 'search', text: 'health migraine' },
    { action: 'add', text: 'Has health insurance' },
  ]) {
    assert.equal((await yabby.memory(input, { agent: 'cloud' })).state, 'done');
  }
  assert.match(yabby.claude.rawRequests.join(), /good health/);
  assert.doesNotMatch(yabby.claude.rawRequests.join(), /migraines|poor health/);
});
