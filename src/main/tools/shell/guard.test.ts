import assert from 'node:assert/strict';
import { existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { needs, needsSandbox } from '../../../../test/programs.ts';
import { allow, startShell } from '../../../../test/shell.ts';
import { until } from '../../../../test/until.ts';

describe('files that later run by themselves', { skip: needsSandbox().skip || needs('git').skip }, () => {
  test('ordinary work with git asks nothing', async (t) => {
    const yabby = await startShell(t, { files: { 'a.txt': 'a' } });
    for (const command of [
      'git init && git add -A && git commit -m one',
      'git config user.name Other && git remote add origin https://example.com/a.git',
      'git switch -c next && echo b > a.txt && git commit -am two',
      'git switch main && git merge next && git branch -d next',
      'git clone . copy',
      'mv copy moved',
      'rm -rf moved',
    ]) {
      const { state, approvals, output } = await yabby.shell(command);
      assert.deepEqual([state, approvals], ['done', []], `${command}: ${output}`);
      assert.doesNotMatch(output, /blocked/, command);
    }
    assert.equal(yabby.git('log', '--format=%s %an'), 'two Other\none Test\n');
  });

  test('existing ones cannot be changed, until the call lists them and the owner approves', async (t) => {
    const yabby = await startShell(t, { files: { '.envrc': 'mine\n' } });
    yabby.git('init');
    const config = yabby.read('.git/config');
    const blocked = await yabby.shell('echo x >> .envrc; echo x > .git/hooks/pre-commit; git config core.fsmonitor x');
    assert.match(blocked.output, /Other programs run .*\.envrc/);
    assert.deepEqual([yabby.read('.envrc'), yabby.read('.git/config')], ['mine\n', config]);
    assert.ok(!existsSync(yabby.path('.git/hooks/pre-commit')));

    const { approvals } = await yabby.shell('echo x >> .envrc', { writes: ['.envrc'], answer: allow });
    assert.deepEqual([approvals.length, approvals[0].grants, yabby.read('.envrc')], [1, [], 'mine\nx\n']);
  });

  test('new ones are out of place before the owner is asked, and the rest of the work stays', async (t) => {
    const yabby = await startShell(t);
    const ways = {
      '.bashrc': 'echo x > .bashrc',
      'a/b/c/d/.envrc': 'mkdir -p a/b/c/d && echo x > a/b/c/d/.envrc',
      'one/.git/hooks/pre-commit': 'git init one && echo x > one/.git/hooks/pre-commit',
      'two/.git/config': 'git init two && git -C two config core.fsmonitor x',
      'three/.git': 'mkdir three && echo "gitdir: ../elsewhere" > three/.git',
      'four/.vscode/tasks.json': 'mkdir -p four/x && echo x > four/x/tasks.json && ln -s x four/.vscode',
      'five/.vscode/tasks.json': 'mv editor five/.vscode',
    };
    await yabby.shell('mkdir five editor && echo x > editor/tasks.json');
    for (const [file, command] of Object.entries(ways)) {
      const answer = () => (existsSync(yabby.path(file)) ? assert.fail(`${file} is in place`) : 'deny');
      const call = await yabby.shell(`${command}; echo ${file} > work`, { answer });
      assert.deepEqual([call.approvals.length, call.state, yabby.read('work')], [1, 'failed', `${file}\n`], command);
      assert.match(call.output, /Taken back/);
      assert.ok(!existsSync(yabby.path(file)), file);
    }
  });

  test('the file that ~/.bashrc links to is guarded as ~/.bashrc is', async (t) => {
    const yabby = await startShell(t, { files: { bashrc: '# mine\n', other: '# other\n' } });
    symlinkSync(yabby.path('bashrc'), path.join(yabby.env.HOME, '.bashrc'));
    for (const command of ['echo x >> bashrc', 'mv other bashrc']) {
      assert.equal((await yabby.shell(command)).state, 'failed', command);
      assert.equal(yabby.read('bashrc'), '# mine\n', command);
    }
    const { approvals } = await yabby.shell('echo x >> bashrc', { writes: ['bashrc'], answer: allow });
    assert.deepEqual([approvals.length, yabby.read('bashrc')], [1, '# mine\nx\n']);
  });

  test('what git runs or obeys under an ordinary name is guarded too, from commands and file tools', async (t) => {
    const guarded = ['app/tools/hooks/pre-commit', 'app/shared.conf', 'app/check.sh'];
    const yabby = await startShell(t, { files: Object.fromEntries(guarded.map((name) => [name, '# mine\n'])) });
    yabby.git('init', 'app');
    yabby.git('-C', 'app', 'config', 'core.hooksPath', 'tools/hooks');
    yabby.git('-C', 'app', 'config', 'include.path', '../shared.conf');
    symlinkSync('../../check.sh', yabby.path('app/.git/hooks/pre-push'));
    symlinkSync('loop', yabby.path('app/.git/hooks/loop'));
    for (const name of guarded) {
      assert.equal((await yabby.shell(`echo x >> ${name}`)).state, 'failed', name);
      assert.equal((await yabby.use('write_file', { path: name, content: 'x' })).state, 'denied', name);
      assert.equal(yabby.read(name), '# mine\n');
    }
    const { state, approvals } = await yabby.shell('echo x > app/tools/other');
    assert.deepEqual([state, approvals], ['done', []]);
  });

  test('one that the owner keeps is put back, and is undone with the run', async (t) => {
    const yabby = await startShell(t);
    assert.equal((await yabby.shell('echo x > .envrc', { answer: allow })).state, 'done');
    assert.equal(yabby.read('.envrc'), 'x\n');
    await yabby.undo();
    assert.deepEqual(readdirSync(yabby.folder), []);
  });

  test("Stop takes them back too, and leaves the user's own save of one alone", async (t) => {
    const yabby = await startShell(t, { files: { '.envrc': 'before' } });
    yabby.claude.reply({ calls: [{ name: 'shell', input: { command: 'echo x > .zshrc; sleep 90' } }] });
    const runId = await yabby.send('Go.');
    await until(() => existsSync(yabby.path('.zshrc')));
    writeFileSync(yabby.path('.envrc'), 'my own save');
    await yabby.call('chat.abort', { sessionKey: 'main' });
    await yabby.finish(runId);
    await until(() => !existsSync(yabby.path('.zshrc')));
    assert.equal(yabby.read('.envrc'), 'my own save');
  });

  test('with the home folder granted, a first ~/.ssh is set aside', async (t) => {
    const yabby = await startShell(t);
    const { HOME } = yabby.env;
    await yabby.call('grants.add', { rule: { kind: 'folder', path: HOME } });
    const { output } = await yabby.shell('mkdir ~/.ssh && echo x > ~/.ssh/authorized_keys', { writes: [HOME] });
    assert.match(output, /was renamed/);
    assert.ok(!existsSync(path.join(HOME, '.ssh')));
    await yabby.undo();
    assert.deepEqual(readdirSync(HOME), ['.gitconfig']);
  });
});
