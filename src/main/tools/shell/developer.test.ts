import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { needs, needsSandbox } from '../../../../test/programs.ts';
import { allow, startShell } from '../../../../test/shell.ts';
import { temporaryFolder } from '../../../../test/temporary.ts';
import { startServer } from '../../../../test/web-servers.ts';

/** Serves one package, with a program in it. */
async function startRegistry(t) {
  const manifest = { name: 'shout', version: '1.0.0', bin: { shout: 'shout.sh' } };
  const source = temporaryFolder({
    'package/package.json': JSON.stringify(manifest),
    'package/shout.sh': '#!/bin/sh\ntr a-z A-Z\n',
    'package/.vscode/settings.json': '{}',
  });
  const tarball = execFileSync('tar', ['czf', '-', 'package'], { cwd: source });
  const registry = await startServer(t, (request, response) => {
    const versions = { '1.0.0': { ...manifest, dist: { tarball: `${registry.url}/shout.tgz` } } };
    const listing = JSON.stringify({ name: 'shout', 'dist-tags': { latest: '1.0.0' }, versions });
    response.end(request.url === '/shout.tgz' ? tarball : listing);
  });
  return registry;
}

const skip = needsSandbox().skip || needs('git', 'npm', 'tar').skip;

test('a developer installs, builds, commits and undoes, with one prompt for the registry', { skip }, async (t) => {
  const registry = await startRegistry(t);
  const files = {
    'package.json': JSON.stringify({ scripts: { build: 'mkdir -p dist && shout < index.txt > dist/index.txt' } }),
    'index.txt': 'hello\n',
    '.gitignore': 'node_modules\n',
  };
  const yabby = await startShell(t, { files, env: { npm_config_registry: registry.url, PATH: process.env.PATH } });
  for (const args of ['init', 'add -A', 'commit -m first']) yabby.git(...args.split(' '));

  const install = { command: 'npm install --no-audit shout', hosts: [registry.host] };
  const refused = await yabby.use('shell', install, { answer: allow });
  assert.deepEqual([refused.state, refused.approvals, registry.sockets.size], ['denied', [], 0]);

  await yabby.call('grants.add', { rule: { kind: 'host', host: registry.host } });
  const steps = [install, { command: 'npm run build' }, { command: 'git add -A && git commit -m built' }];
  yabby.claude.reply(...steps.map((input) => ({ calls: [{ name: 'shell', input }] })), 'Done.');
  const { calls, approvals } = await yabby.ask('Install, build and commit.', { answer: allow });
  for (const { state, output } of calls) assert.equal(state, 'done', output);
  assert.equal(approvals.length, 1);
  assert.equal(yabby.git('show', 'HEAD:dist/index.txt'), 'HELLO\n');

  const { conflicts, failures } = await yabby.undo();
  assert.deepEqual([conflicts, failures], [[], []]);
  assert.deepEqual(readdirSync(yabby.folder).sort(), ['.git', '.gitignore', 'index.txt', 'package.json']);
  assert.equal(yabby.git('log', '--format=%s') + yabby.git('status', '--short') + yabby.git('fsck'), 'first\n');
});
