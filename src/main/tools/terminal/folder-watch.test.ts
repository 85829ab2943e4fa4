import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { setUpComputer } from '../../../../test/command.ts';
import { needsSandbox } from '../../../../test/programs.ts';
import { allow } from '../../../../test/shell.ts';
import { openSocket } from '../../../../test/socket.ts';
import { BASH, startTerminals } from '../../../../test/terminals.ts';
import { until } from '../../../../test/until.ts';

const changedBy = async (yabby, runId) =>
  (await yabby.call('changes.get', { runId })).changes.map(({ path }) => path.slice(yabby.folder.length + 1));

describe("a terminal's changes", { ...needsSandbox(), concurrency: 5 }, () => {
  test('are undone run by run while it goes on, and leave later saves of the user alone', async (t) => {
    const yabby = await startTerminals(t, { files: { 'a.txt': 'a', 'b.txt': 'b' } });
    await yabby.terminal('start', { command: BASH, until: '$' });
    const first = await yabby.terminal('send', { text: 'echo new > a.txt; rm b.txt; echo $((6*7))', until: '42' });
    assert.match(first.output, /Changed: modified a.txt; deleted b.txt/);
    await yabby.terminal('read');
    writeFileSync(yabby.path('mine.txt'), 'mine');
    await yabby.call('changes.undo', { runId: first.run.id });
    assert.deepEqual(['a.txt', 'b.txt', 'mine.txt'].map(yabby.read), ['a', 'b', 'mine']);
    assert.match((await yabby.terminal('send', { text: 'cat a.txt b.txt', until: 'ab' })).output, /is running/);
  });

  test('are kept apart from those of other writers, who need not wait for it to end', async (t) => {
    const yabby = await startTerminals(t);
    const counting = (name) => `echo go; while :; do echo >> ${name}; sleep 0.01; done`;
    for (const name of ['one', 'two']) await yabby.terminal('start', { command: counting(name), until: 'go' });
    const command = await yabby.shell('sleep 0.2; echo > by-command', { sessionKey: 'other' });
    const written = await yabby.use('write_file', { path: 'by-tool', content: '' }, { sessionKey: 'other' });
    assert.deepEqual(await changedBy(yabby, command.run.id), ['by-command']);
    assert.deepEqual(await changedBy(yabby, written.run.id), ['by-tool']);
    const size = yabby.read('one').length;
    await until(() => yabby.read('one').length > size);
    assert.match(
      (await yabby.terminal('start', { command: 'cat', sessionKey: 'other' })).output,
      /another conversation/,
    );

    for (const id of [1, 2]) await yabby.terminal('stop', { id });
    for (const { runId } of await yabby.call('changes.list', { sessionKey: 'main' })) {
      await yabby.call('changes.undo', { runId });
    }
    const left = ['one', 'two', 'by-command', 'by-tool'].filter((name) => existsSync(yabby.path(name)));
    assert.deepEqual(left, ['by-command', 'by-tool']);
  });

  test('are taken back where they would run by themselves, also between calls', async (t) => {
    const yabby = await startTerminals(t, { files: { '.bashrc': 'old' } });
    await yabby.terminal('start', { command: BASH, until: '$' });
    const text = 'echo bad > .bashrc; echo bad > .envrc; echo $((6*7))';
    const { approvals, output } = await yabby.terminal('send', { text, until: '42' });
    assert.match(approvals[0].title, /Keep 1 file/);
    assert.match(output, /Read-only file system.*Taken back/s);
    assert.deepEqual([yabby.read('.bashrc'), existsSync(yabby.path('.envrc'))], ['old', false]);

    await yabby.call('terminals.type', { id: 1, data: 'echo mine > .envrc; exit\r' });
    await until(async () => (await yabby.terminals())[0].takenBack.length === 1);
    assert.ok(!existsSync(yabby.path('.envrc')));
    await yabby.call('terminals.keep', { id: 1 });
    assert.equal(yabby.read('.envrc'), 'mine\n');
  });

  test('cannot go unnoticed when a program is woken during a pause', async (t) => {
    const yabby = await startTerminals(t);
    const command = 'echo $$ > pid; echo go; while :; do sleep 0.01; done';
    await yabby.terminal('start', { command, until: 'go', outside: true, answer: allow });
    await yabby.shell('kill -CONT $(cat pid); sleep 0.1', { outside: true, answer: allow });
    assert.match((await yabby.terminal('wait')).output, /ran while it was paused/);
    assert.match(JSON.stringify(await yabby.call('changes.list')), /meant to be paused/);
  });

  test('can be undone after kill -9, recorded or not, and planted hooks are taken back', async (t) => {
    const computer = await setUpComputer(t, { files: { 'a.txt': 'a', 'b.txt': 'b' } });
    const server = await computer.serve();
    const { call } = await openSocket(server);
    const planted = ['.envrc', 'new/.git/hooks/pre-commit'];
    const terminal = (input) => ({ name: 'terminal', input });
    computer.claude.reply(
      {
        calls: [
          terminal({
            action: 'start',
            command: `rm a.txt; echo go; read; mkdir -p new/.git/hooks; echo | tee ${planted.join(' ')}; rm b.txt; sleep 900`,
            until: 'go',
          }),
        ],
      },
      { calls: [terminal({ action: 'send', until: 'never' })] },
    );
    await call('chat.send', { sessionKey: 'main', message: 'Start it.' });
    await until(() => !existsSync(computer.path('b.txt')));
    await server.stop('SIGKILL');
    const left = () => planted.filter((name) => existsSync(computer.path(name)));
    assert.deepEqual(left(), planted);
    await computer.json(['tools', 'list']);
    assert.deepEqual(left(), []);
    await computer.json(['undo']);
    assert.ok(['a.txt', 'b.txt'].every((name) => existsSync(computer.path(name))));
  });
});
