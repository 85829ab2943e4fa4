import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { needsSandbox } from '../../../test/programs.ts';
import { openSandbox } from '../../../test/sandbox.ts';
import { temporaryFolder, writeFiles } from '../../../test/temporary.ts';

const read = (...parts) => readFileSync(path.join(...parts), 'utf8');

describe('what a confined command sees', needsSandbox(), () => {
  test('it reads and writes its folder and its scratch folder, and leaves no placeholder there', async (t) => {
    const { run, folder, scratch } = openSandbox(t);
    const { output, exitCode } = await run('ls -A; cat notes.txt > copy.txt; echo kept > "$TMPDIR/file"');
    assert.deepEqual([output, exitCode], ['notes.txt\n', 0]);
    assert.deepEqual(readdirSync(folder).sort(), ['copy.txt', 'notes.txt']);
    assert.equal(read(scratch, 'file'), 'kept\n');
  });

  test('user data outside the granted folders is unreadable, by path or by link, until it is granted', async (t) => {
    const { run, home, folder } = openSandbox(t, { home: { 'Documents/a': 'canary\n', 'project-old/a': 'canary\n' } });
    const others = [path.join(home, 'Documents'), path.join(home, 'project-old'), temporaryFolder({ a: 'canary\n' })];
    symlinkSync(path.join(home, 'Documents/a'), path.join(folder, 'link'));
    const command = `cat link ${others.map((each) => `${each}/a`).join(' ')}`;
    assert.doesNotMatch((await run(command)).output, /canary/);
    assert.equal((await run(command, { readable: [folder, ...others] })).output, 'canary\n'.repeat(4));
  });

  test('a write anywhere else fails, and never seems to work', async (t) => {
    const { run, home, folder, paths } = openSandbox(t, { home: { 'shown/a': 'a' } });
    const shown = path.join(home, 'shown');
    for (const target of [home, shown, paths.data, path.dirname(home)]) {
      const { exitCode } = await run(`echo x > ${target}/new`, { readable: [folder, shown] });
      assert.equal(exitCode, 1, target);
      assert.ok(!existsSync(path.join(target, 'new')));
    }
  });

  test("with the whole home granted, credentials and Yabby's data stay hidden, and cannot be moved into view", async (t) => {
    const secrets = { '.ssh/id_ed25519': 'canary', '.netrc': 'canary', '.config/gh/hosts.yml': 'canary' };
    const { run, home, paths } = openSandbox(t, { home: { ...secrets, 'open.txt': 'canary' } });
    writeFiles(paths.scratch, { '2/of-another-conversation': 'canary' });
    const everything = { readable: [home], writable: [home] };
    await run('cd; for name in .ssh .netrc .config .local; do mv $name moved$name; done; echo x > .netrc', everything);
    const { output } = await run('cd; grep -rls canary .; echo own > "$TMPDIR/a" && cat "$TMPDIR/a"', everything);
    assert.equal(output, './open.txt\nown\n');
    for (const name of [...Object.keys(secrets), '.local/share/yabby/yabby.db'])
      assert.match(read(home, name), /canary/);
  });

  test('a writable folder or file inside a read-only one is writable, and nothing beside it is', async (t) => {
    const { run, folder } = openSandbox(t, { home: { 'project/out/a': 'a', 'project/one.txt': 'a' } });
    const writable = [path.join(folder, 'out'), path.join(folder, 'one.txt')];
    await run('for file in out/a out/b one.txt notes.txt new; do echo x > $file; done', { writable });
    const contents = ['out/a', 'out/b', 'one.txt', 'notes.txt'].map((name) => read(folder, name));
    assert.deepEqual(contents, ['x\n', 'x\n', 'x\n', 'notes\n']);
    assert.ok(!existsSync(path.join(folder, 'new')));
  });

  test('a locked file can be read, but not changed, replaced or removed', async (t) => {
    const { run, folder } = openSandbox(t, { home: { 'project/.envrc': 'mine\n' } });
    const command = '{ echo x >> .envrc; mv notes.txt .envrc; rm -f .envrc; } 2>/dev/null; cat .envrc';
    assert.equal((await run(command, { locked: [path.join(folder, '.envrc')] })).output, 'mine\n');
    assert.equal(read(folder, '.envrc'), 'mine\n');
  });

  test('folders may have any name', async (t) => {
    const { run, home } = openSandbox(t);
    for (const name of [`it's "a" $HOME`, 'a[1]*?', '报告 😀', 'two\nlines', 'back\\slash!', '--tmpfs']) {
      const folder = path.join(home, name);
      mkdirSync(folder);
      const { output } = await run('echo x > a', { folder, readable: [folder], writable: [folder] });
      assert.deepEqual([output, read(folder, 'a')], ['', 'x\n']);
    }
  });

  test('commands that run together each write only to their own folder', async (t) => {
    const { run } = openSandbox(t);
    const folders = Array.from({ length: 6 }, () => temporaryFolder());
    const command = (index) => `for each in ${folders.join(' ')}; do touch $each/${index}; done`;
    await Promise.all(
      folders.map((folder, index) => run(command(index), { folder, readable: folders, writable: [folder] })),
    );
    assert.deepEqual(
      folders.map((folder) => readdirSync(folder)),
      folders.map((_, index) => [`${index}`]),
    );
  });

  test('a shell that was started ahead is not used once a grant is revoked or a folder replaced', async (t) => {
    const { run, home, folder } = openSandbox(t, { home: { 'shown/a': 'canary' } });
    const andPause = async (running) => (await Promise.all([running, running.then(pause)]))[0].output;
    const pause = () => new Promise((resolve) => setTimeout(resolve, 200));
    assert.equal(await andPause(run('cat ../shown/a', { readable: [folder, path.join(home, 'shown')] })), 'canary');
    assert.doesNotMatch(await andPause(run('cat ../shown/a')), /canary/);
    renameSync(folder, `${folder}-old`);
    writeFiles(folder, { 'new.txt': '' });
    assert.equal((await run('ls')).output, 'new.txt\n');
  });

  test('a granted folder that became a link opens nothing', async (t) => {
    const { run, home, folder } = openSandbox(t, { home: { 'Documents/a': 'canary' } });
    const link = path.join(home, 'granted');
    symlinkSync(path.join(home, 'Documents'), link);
    const { output } = await run('cat ../granted/a ../Documents/a', { readable: [folder, link], writable: [link] });
    assert.doesNotMatch(output, /canary/);
  });
});
