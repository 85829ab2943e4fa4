import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { needsSandbox } from '../../../test/programs.ts';
import { every, HOUR, startScheduling, using } from '../../../test/schedules.ts';
import { temporaryFolder, writeFiles } from '../../../test/temporary.ts';

test('a folder gate wakes the model for the user’s changes, and not for its own', async (t) => {
  const { yabby, claude, add, pass, states } = await startScheduling(t, {
    at: '2099-01-01',
    files: { 'old.txt': '', 'gone.txt': '' },
  });
  const folder = { kind: 'folder', path: yabby.folder };
  const job = await add({ when: every(60), gate: folder, grants: [folder] });
  await pass(HOUR);
  writeFiles(yabby.folder, { 'big.zip.crdownload': '' });
  await pass(HOUR);
  assert.equal(claude.requests.length, 0);

  writeFiles(yabby.folder, { 'in/bill.pdf': 'x', 'old.txt': 'newer' });
  rmSync(yabby.path('gone.txt'));
  claude.reply(
    using('files', { action: 'move', path: 'in/bill.pdf', to: 'bill.pdf' }),
    using('write_file', { path: 'log.txt', content: 'Filed.' }),
    'Filed.',
  );
  await pass(HOUR);
  assert.match(claude.rawRequests[0], /3 files changed.*changed: old.txt.*new: in\/bill.pdf.*removed: gone.txt/);
  await pass(HOUR);
  writeFiles(yabby.folder, { 'log.txt': 'Edited by the user.' });
  await pass(HOUR);
  assert.deepEqual(await states(job), ['idle 2', 'done', 'idle', 'done']);
  assert.match(claude.rawRequests.at(-1), /1 file changed.*changed: log.txt/);
});

test(
  'a script gate wakes the model only when it exits 0, and can neither write nor look elsewhere',
  needsSandbox(),
  async (t) => {
    const { yabby, claude, add, pass, history, states } = await startScheduling(t, { files: { 'app.log': 'fine\n' } });
    const outside = temporaryFolder({ 'other.log': 'ERROR elsewhere\n' });
    const command = `touch made 2>/dev/null; cat ${outside}/other.log 2>/dev/null; grep ERROR app.log`;
    const job = await add({
      when: every(60),
      gate: { kind: 'script', command },
      grants: [{ kind: 'folder', path: yabby.folder }],
    });
    await pass(HOUR);
    assert.equal(claude.requests.length, 0);
    writeFiles(yabby.folder, { 'app.log': 'ERROR disk full\n' });
    await pass(HOUR);
    assert.deepEqual(await states(job), ['idle', 'done']);
    assert.match(claude.rawRequests[0], /Its script printed:\\nERROR disk full/);
    const { session } = await yabby.call('sessions.get', { key: (await history(job))[1].sessionKey });
    assert.deepEqual([/output of/.test(session.untrustedSource), existsSync(yabby.path('made'))], [true, false]);

    rmSync(yabby.path('app.log'));
    await pass(HOUR);
    assert.match((await history(job)).at(-1).problem, /exit 2: grep: app.log: No such file/);
  },
);
