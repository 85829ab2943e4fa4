import assert from 'node:assert/strict';
import { test } from 'node:test';
import { textsOf, treeOf } from '../../../test/files/trees.ts';
import { needsSandbox } from '../../../test/programs.ts';
import { startYabby } from '../../../test/yabby.ts';

test(
  'a run of file tools and a command is one undo, after a restart, and the model is told',
  needsSandbox(),
  async (t) => {
    const yabby = await startYabby(t, { files: { 'a.txt': 'a', 'b.txt': 'b', 'old/c.txt': 'c' } });
    const before = treeOf(yabby.folder);
    yabby.claude.reply(
      { calls: [{ name: 'write_file', input: { path: 'a.txt', content: 'new' } }] },
      { calls: [{ name: 'shell', input: { command: 'rm -r old && mv b.txt moved.txt' } }] },
      'Done.',
    );
    const run = await yabby.ask('Tidy up.');
    assert.deepEqual([run.approvals, run.changes], [[], { total: 4, undone: 0 }]);
    const [set] = await yabby.call('changes.list');
    assert.equal(set.summary, 'Moved 1 file, changed 1 file, deleted 1 file and 1 folder');

    await yabby.restart();
    await yabby.call('changes.undo', { sessionKey: 'main' });
    assert.deepEqual(treeOf(yabby.folder), before);
    assert.deepEqual(yabby.payloads('run').at(-1).changes, { total: 4, undone: 4 });
    let request = '';
    yabby.claude.respond((body) => {
      request = JSON.stringify(body.messages);
      return 'I see.';
    });
    await yabby.ask('What now?');
    assert.match(request, /The user undid earlier file changes/);

    await yabby.call('changes.redo', { sessionKey: 'main' });
    assert.deepEqual(textsOf(yabby.folder), { 'a.txt': 'new', 'moved.txt': 'b' });
  },
);
