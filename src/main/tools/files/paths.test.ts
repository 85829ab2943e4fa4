import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { temporaryFolder } from '../../../../test/temporary.ts';
import { startYabby } from '../../../../test/yabby.ts';

/** `work` is granted. Its links lead out of it in every way that a link can. */
async function startBeside(t) {
  const root = temporaryFolder({ 'work/sub/a.txt': 'inside', 'work/a.txt': 'inside', 'work-old/a.txt': 'CANARY' });
  const at = (name) => path.join(root, name);
  for (const [link, target] of Object.entries({
    out: '../work-old',
    file: '../work-old/a.txt',
    dangling: '../work-old/new.txt',
    up: '..',
    loop: 'loop',
  })) {
    symlinkSync(target, at(`work/${link}`));
  }
  const outside = () => [readdirSync(root), readdirSync(at('work-old')), readFileSync(at('work-old/a.txt'), 'utf8')];
  return { yabby: await startYabby(t, { folders: [at('work')] }), at, outside };
}

test('a neighbour, a link out and .. are all outside, and the card shows where they really lead', async (t) => {
  const { yabby, at } = await startBeside(t);
  for (const written of [at('work-old/a.txt'), 'out/a.txt', 'file', 'sub/../../work-old/a.txt']) {
    const { state, approvals } = await yabby.use('read_file', { path: written });
    assert.deepEqual([state, approvals[0].preview.paths], ['denied', [at('work-old/a.txt')]]);
  }
  assert.equal((await yabby.use('read_file', { path: 'up/work/a.txt' })).output, 'inside');
  assert.equal((await yabby.use('read_file', { path: 'file' }, { answer: () => 'allow' })).output, 'CANARY');
});

test('however a path is spelled, nothing outside is read or changed without a yes', async (t) => {
  const { yabby, outside } = await startBeside(t);
  const before = outside();
  const part = fc.constantFrom(
    '..',
    '.',
    'sub',
    'out',
    'up',
    'file',
    'dangling',
    'loop',
    'work',
    'work-old',
    'a.txt',
    'new.txt',
  );
  const written = fc.array(part, { minLength: 1, maxLength: 4 }).map((parts) => parts.join('/'));
  const call = fc.oneof(
    written.map((path) => ['read_file', { path }]),
    written.map((path) => ['write_file', { path, content: 'changed' }]),
    written.map((path) => ['search_files', { path, pattern: 'CAN.RY' }]),
    written.map((path) => ['files', { action: 'delete', path }]),
    fc
      .tuple(fc.constantFrom('move', 'copy'), written, written)
      .map(([action, path, to]) => ['files', { action, path, to }]),
  );
  let conversations = 0;
  const holds = fc.asyncProperty(call, async ([name, input]) => {
    const sessionKey = `c${conversations++}`;
    const { output, run } = await yabby.use(name, input, { sessionKey });
    assert.doesNotMatch(output, /CANARY/);
    assert.deepEqual(outside(), before);
    if (run.changes) await yabby.call('changes.undo', { sessionKey });
  });
  await fc.assert(holds, { seed: 11, numRuns: 120, endOnFailure: true });
});

test('a yes covers the place that was shown, not where the path leads afterwards', async (t) => {
  const { yabby, at } = await startBeside(t);
  mkdirSync(at('elsewhere'));
  const shown = [];
  const answer = ({ preview }) => {
    if (shown.push(preview.path) > 1) return 'deny';
    rmSync(at('work/out'));
    symlinkSync(at('elsewhere'), at('work/out'));
    return 'allow';
  };
  await yabby.use('write_file', { path: 'out/b.txt', content: 'b' }, { answer });
  assert.deepEqual(shown, [at('work-old/b.txt'), at('elsewhere/b.txt')]);
  assert.deepEqual(readdirSync(at('elsewhere')), []);
});

test('a plan cannot leave the folder through a link that it has just moved', async (t) => {
  const { yabby, outside } = await startBeside(t);
  const before = outside();
  const viaLink = { action: 'move', path: 'out', to: 'door' };
  await yabby.use('files', { plan: [viaLink, { action: 'move', path: 'a.txt', to: 'door/leaked.txt' }] });
  await yabby.use('files', {
    plan: [
      { action: 'copy', path: 'up', to: 'stairs' },
      { action: 'delete', path: 'stairs/work-old/a.txt' },
    ],
  });
  assert.deepEqual(outside(), before);
});
