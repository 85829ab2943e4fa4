import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { test } from 'node:test';
import { strToU8, zipSync } from 'fflate';
import { needs } from '../../../test/programs.ts';
import { install, skillFile, skillNamed } from '../../../test/skills.ts';
import { temporaryFolder, writeFiles } from '../../../test/temporary.ts';
import { startServer } from '../../../test/web-servers.ts';
import { startYabby } from '../../../test/yabby.ts';

const filesOf = async (yabby, name) => (await yabby.call('skills.get', { name })).files.map((file) => file.path).sort();

function zipOf(files) {
  const entries = Object.entries(files).map(([name, each]) => [name, Array.isArray(each) ? each : strToU8(each)]);
  return path.join(temporaryFolder({ 'skills.zip': zipSync(Object.fromEntries(entries)) }), 'skills.zip');
}

test('skills are reviewed, and installed as they were then', async (t) => {
  const yabby = await startYabby(t, { env: { PRESENT: 'yes' } });
  const review = (source) => yabby.call('skills.review', { source });

  await t.test('from a folder of many, of which a broken one costs the others nothing', async () => {
    const requires = { bins: ['sh', 'no-such-program'], env: ['PRESENT', 'ABSENT'] };
    const source = temporaryFolder({
      'one/SKILL.md': skillFile('one', 'Reviewed.', { metadata: { requires }, 'allowed-tools': 'Bash(curl:*)' }),
      'one/scripts/go.sh': 'echo go',
      'one/.git/config': '',
      'more/two/skill.md': skillFile('two'),
      'more/twin/SKILL.md': skillFile('one'),
      'broken/SKILL.md': '---\nname: broken',
    });
    const { id, changes, skipped } = await review(source);
    assert.deepEqual(
      skipped.map((each) => each.path),
      ['broken', 'more/twin'],
    );
    const [one] = changes;
    assert.deepEqual(
      one.files.map((file) => [file.path, file.script]),
      [
        ['SKILL.md', false],
        ['scripts/go.sh', true],
      ],
    );
    assert.deepEqual(
      one.needs.flatMap((need) => (need.missing ? need.names : [])),
      ['no-such-program', 'ABSENT'],
    );
    assert.match(one.notes.join(), /allowed-tools.*grants nothing/);
    assert.equal(await skillNamed(yabby, 'one'), undefined);

    writeFiles(source, { 'one/scripts/go.sh': 'echo swapped', 'one/scripts/new.sh': '' });
    await yabby.call('skills.apply', { review: id });
    const { folder } = await skillNamed(yabby, 'one');
    assert.equal(readFileSync(path.join(folder, 'scripts/go.sh'), 'utf8'), 'echo go');
    assert.deepEqual(await filesOf(yabby, 'one'), ['SKILL.md', 'scripts/go.sh']);
    assert.deepEqual(readdirSync(path.join(folder, '../.staging')), []);
    assert.equal((await review(path.join(source, 'more/two'))).changes[0].action, 'update');
    assert.equal((await yabby.call('skills.reviewUpdate', { name: 'two' })).changes[0].action, 'same');
    await assert.rejects(yabby.call('skills.read', { name: 'one', path: '../../yabby.db' }), /has no file/);
  });

  await t.test('with no link or path that leads out', async () => {
    const outside = temporaryFolder({ 'private.txt': 'private' });
    const source = temporaryFolder({ 'SKILL.md': skillFile('linked'), 'docs/a.md': 'a' });
    symlinkSync(path.join(outside, 'private.txt'), path.join(source, 'file'));
    symlinkSync(path.relative(source, outside), path.join(source, 'folder'));
    symlinkSync('docs', path.join(source, 'references'));
    assert.equal((await install(yabby, source)).changes[0].notes.length, 2);
    assert.deepEqual(await filesOf(yabby, 'linked'), ['SKILL.md', 'docs/a.md', 'references/a.md']);

    const link = [strToU8(outside), { os: 3, attrs: 0o120777 * 2 ** 16 }];
    await install(
      yabby,
      zipOf({ 'z/SKILL.md': skillFile('zipped'), 'z/out': link, 'z/out/new.txt': '', '__MACOSX/z/._a': '' }),
    );
    assert.deepEqual(await filesOf(yabby, 'zipped'), ['SKILL.md', 'out/new.txt']);
    for (const name of [path.join(outside, 'new.txt'), '../new.txt', 'a\\..\\..\\new.txt'])
      await assert.rejects(
        review(zipOf({ 'SKILL.md': skillFile('slip'), [name]: '' })),
        /cannot be read as a zip: .*path/,
      );
    assert.deepEqual(readdirSync(outside), ['private.txt']);
  });

  await t.test('within limits, and with the cause of each refusal', async () => {
    const large = temporaryFolder({ 'SKILL.md': skillFile('large'), 'model.bin': '' });
    truncateSync(path.join(large, 'model.bin'), 201 * 2 ** 20);
    await assert.rejects(review(large), /model.bin.*larger than 200 MiB/);
    const many = Object.fromEntries(
      Array.from({ length: 5000 }, (_, at) => [`${at}.txt`, [new Uint8Array(), { level: 0 }]]),
    );
    await assert.rejects(review(zipOf({ 'SKILL.md': skillFile('many'), ...many })), /more than 5,000 files/);
    await assert.rejects(review(temporaryFolder({ 'a.txt': '' })), /holds no skill/);
    await assert.rejects(review(path.join(large, 'gone')), /no folder or file/);
    await assert.rejects(review('https://me:secret@example.test/a.git'), /holds a name or a password/);
  });

  await t.test('and a bundled one can be replaced or switched off, but not removed', async () => {
    await assert.rejects(yabby.call('skills.reviewRemoval', { name: 'research' }), /Switch it off/);
    await install(yabby, temporaryFolder({ 'SKILL.md': skillFile('research') }));
    assert.equal((await skillNamed(yabby, 'research')).origin, 'added');
    await yabby.call('skills.apply', { review: (await yabby.call('skills.reviewRemoval', { name: 'research' })).id });
    assert.equal((await skillNamed(yabby, 'research')).origin, 'bundled');
  });
});

/** git's own server program, behind HTTP. */
const serveGit = (t, root) =>
  startServer(t, async (request, response) => {
    const { pathname, search } = new URL(request.url, 'http://git');
    if (pathname.startsWith('/moved')) return response.writeHead(302, { location: 'http://elsewhere.test/a' }).end();
    const env = {
      ...{ PATH: process.env.PATH, GIT_PROJECT_ROOT: root, GIT_HTTP_EXPORT_ALL: '1', PATH_INFO: pathname },
      ...{
        REQUEST_METHOD: request.method,
        QUERY_STRING: search.slice(1),
        CONTENT_TYPE: request.headers['content-type'] ?? '',
      },
    };
    const { stdout } = spawnSync('git', ['http-backend'], { env, input: await buffer(request) });
    const end = stdout.indexOf('\r\n\r\n');
    const headers = Object.fromEntries(
      String(stdout.subarray(0, end))
        .split('\r\n')
        .map((line) => line.split(': ')),
    );
    response.writeHead(Number.parseInt(headers.Status ?? '200', 10), headers).end(stdout.subarray(end + 4));
  });

test('a repository is fetched through the network layer, and nothing in it runs', needs('git'), async (t) => {
  const root = temporaryFolder();
  const repository = path.join(root, 'team/skills');
  const ran = path.join(root, 'ran');
  const git = (...words) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.test', ...words], {
      cwd: repository,
      env: { PATH: process.env.PATH },
    });
  const commit = (files) => {
    writeFiles(repository, files);
    git('add', '.');
    git('commit', '-qm', 'Change');
  };
  writeFiles(repository, { '.gitattributes': '* filter=run' });
  git('init', '-qb', 'trunk');
  commit({ 'all/first/SKILL.md': skillFile('first', 'Old.'), 'all/second/SKILL.md': skillFile('second') });
  git('tag', '-am', 'One', 'v1');

  const server = await serveGit(t, root);
  const yabby = await startYabby(t);
  writeFiles(yabby.env.HOME, { '.gitconfig': `[filter "run"]\nsmudge = touch ${ran}\n` });
  const url = `${server.url}/team/skills`;
  const bodyOf = async (source) => {
    const { id, changes } = await yabby.call('skills.review', { source });
    const { text } = await yabby.call('skills.read', { review: id, name: 'first', path: 'SKILL.md' });
    return [changes.length, text.trim().split('\n').at(-1)];
  };
  assert.deepEqual((await install(yabby, url)).names, ['first', 'second']);
  commit({ 'all/first/SKILL.md': skillFile('first', 'New.') });
  const { changes } = await yabby.call('skills.reviewUpdate', { name: 'first' });
  assert.deepEqual(
    changes.map(({ name, action }) => [name, action]),
    [['first', 'update']],
  );
  assert.deepEqual(await bodyOf(`${url}#v1`), [2, 'Old.']);
  assert.deepEqual(await bodyOf(`${url}/tree/trunk/all/first`), [1, 'New.']);
  assert.deepEqual(await bodyOf(`file://${repository}`), [2, 'New.']);
  assert.ok(!existsSync(ran));

  await assert.rejects(bodyOf(`${url}#v9`), /Could not find v9/);
  await assert.rejects(bodyOf(`${url}-gone`), /answered 404/);
  await assert.rejects(bodyOf(`${server.url}/moved`), /on to http:\/\/elsewhere.test/);
  await yabby.call('settings.update', { proxy: server.url });
  assert.deepEqual(await bodyOf('http://git.test/team/skills'), [2, 'New.']);
  await yabby.call('settings.update', { offline: true });
  await assert.rejects(bodyOf('http://git.test/team/skills'), /offline/);
});
