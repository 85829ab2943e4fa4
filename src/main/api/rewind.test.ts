import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { temporaryFolder } from '../../../test/temporary.ts';
import { until } from '../../../test/until.ts';
import { startYabby } from '../../../test/yabby.ts';
import { resource } from '../system/paths.ts';

const PICTURE = { name: 'icon.png', base64: readFileSync(resource('icons', 'tray-idle.png'), 'base64') };

const messagesIn = async (yabby, key = 'main') => (await yabby.call('sessions.get', { key })).messages;
const lastRequest = (yabby) => yabby.claude.rawRequests.at(-1);

test('an edit takes the place of a message, keeps its files, and erases nothing', async (t) => {
  const yabby = await startYabby(t);
  yabby.claude.reply({ thinking: 'Hm.', text: 'Answer one' }, 'Answer two', { hang: true }, 'Answer again');
  await yabby.ask('Question one');
  await yabby.ask('Question two', { attachments: [PICTURE] });
  await yabby.send('Question three');
  await until(() => yabby.claude.requests.length === 3);
  const edit = { replaces: (await messagesIn(yabby))[2].id, id: 'edit' };
  const { id } = await yabby.ask('Question 2', edit);
  assert.equal(await yabby.send('Question 2', edit), id);

  assert.doesNotMatch(lastRequest(yabby), /Question two|Answer two|three/);
  assert.match(lastRequest(yabby), /Answer one.*icon\.png.*Question 2/);
  assert.ok(lastRequest(yabby).includes(PICTURE.base64));
  assert.deepEqual(
    (await messagesIn(yabby)).map(({ setAside }) => setAside),
    [false, false, true, true, true, false, false],
  );
  assert.deepEqual(yabby.claude.dropped, []);
  await assert.rejects(yabby.send('Again', { replaces: edit.replaces }), /set aside/);
});

test('a retry answers again, on another model if wanted, and the model is told what stays done', async (t) => {
  const yabby = await startYabby(t, { files: { 'a.txt': 'a' } });
  yabby.claude.reply(
    {
      calls: [
        { name: 'read_file', input: { path: 'a.txt' } },
        { name: 'write_file', input: { path: 'b.txt', content: 'b' } },
      ],
    },
    'First try',
  );
  await yabby.ask('Do it.');
  const { runId } = await yabby.call('chat.retry', { sessionKey: 'main', model: 'claude/claude-opus-5-6' });
  assert.equal((await yabby.finish(runId)).model, 'claude/claude-opus-5-6');

  assert.doesNotMatch(lastRequest(yabby), /First try|b\.txt/);
  assert.match(lastRequest(yabby), /Do it.*stays done/);
  assert.notEqual((await yabby.call('sessions.list'))[0].untrustedSource, null);
  await yabby.call('changes.undo', { sessionKey: 'main' });
  assert.equal(existsSync(yabby.path('b.txt')), false);
});

test('a branch from any message is whole, has the same label and grants, and outlives its origin', async (t) => {
  const yabby = await startYabby(t);
  const folder = temporaryFolder({ 'a.txt': 'apples' });
  yabby.claude.reply({ thinking: 'Hm.', calls: [{ name: 'read_file', input: { path: 'a.txt' } }] }, 'Apples.');
  await yabby.ask('Look.', { folders: [folder], attachments: [PICTURE] });
  await yabby.ask('Later words');
  const branches = [];
  for (const { id } of await messagesIn(yabby))
    branches.push(await yabby.call('sessions.branch', { key: 'main', messageId: id }));
  const spent = (await yabby.call('usage.get')).today.cost;
  await yabby.call('sessions.delete', { key: 'main' });
  assert.deepEqual([(await yabby.call('usage.get')).today.cost, await yabby.call('runs.list')], [spent, []]);

  for (const [index, { key, untrustedSource }] of branches.entries()) {
    assert.match(untrustedSource, /icon\.png/);
    const { state, approvals } = await yabby.use('read_file', { path: 'a.txt' }, { sessionKey: key });
    assert.deepEqual([state, approvals], ['done', []]);
    assert.ok(lastRequest(yabby).includes(PICTURE.base64));
    assert.equal(lastRequest(yabby).includes('Later words'), index >= 3);
  }
  assert.deepEqual(yabby.claude.refused, []);
});
