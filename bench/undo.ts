// `npm run bench -- undo`: the file broker over a real database, with no model or sandbox in the way.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { openBroker, sh } from '../test/files/broker.ts';
import { temporaryFolder } from '../test/temporary.ts';
import { median, medianOf, report, timed } from './measures.ts';

const range = (count) => Array.from({ length: count }, (_, index) => index);
const note = (measure, figure) => console.log(`| ${measure} | ${figure} | | |`);
const time = (ms) => (ms < 1000 ? `${ms.toFixed(1)} ms` : `${(ms / 1000).toFixed(1)} s`);

function fill(folder, count, perFolder = count) {
  for (const index of range(count)) {
    const inner = perFolder < count ? path.join(folder, `part-${Math.floor(index / perFolder)}`) : folder;
    if (index % perFolder === 0) mkdirSync(inner, { recursive: true });
    writeFileSync(path.join(inner, `file-${index}.txt`), `Line of file ${index}.\n`.repeat(40));
  }
}

function brokerOver(count, perFolder) {
  const rig = openBroker({ data: temporaryFolder(), folder: temporaryFolder() });
  fill(rig.folder, count, perFolder);
  sh('sync -f .', rig.folder);
  return rig;
}

async function finish(rig) {
  await rig.close();
  for (const folder of [rig.folder, rig.paths.data]) rmSync(folder, { recursive: true });
}

async function tenFiles() {
  const rigs = [brokerOver(100), brokerOver(100_000)];
  const times = [[], []];
  for (const round of range(21)) {
    for (const [which, rig] of rigs.entries()) {
      const changeTen = async () => {
        for (const index of range(10))
          await rig.apply([['write', `file-${index}.txt`, `${round}`]], { runId: `${round}` });
      };
      times[which].push(await timed(changeTen));
      assert.equal(rig.broker.countFor(`${round}`).total, 10);
    }
  }
  const [small, large] = times.map(median);
  report(`Changing 10 files among 100,000 (${time(large)}) and among 100 (${time(small)})`, large / small, 1.5, 'x');
  for (const rig of rigs) await finish(rig);
}

async function moves(count) {
  const rig = brokerOver(count);
  mkdirSync(rig.at('sorted'));
  const pairs = range(count).map((index) => [rig.at(`file-${index}.txt`), rig.at(`sorted/file-${index}.txt`)]);
  const operations = pairs.map(([from, to]) => ({ action: 'move', path: from, to }));
  const times = { plain: [], move: [], undo: [] };
  for (const round of range(count > 5000 ? 3 : 7)) {
    times.plain.push(await timed(() => pairs.map(([from, to]) => renameSync(from, to))));
    for (const [from, to] of pairs) renameSync(to, from);
    times.move.push(await timed(() => rig.broker.apply(operations, rig.authorOf({ runId: `${round}` }), rig.asker)));
    assert.equal(readdirSync(rig.at('sorted')).length, count);
    times.undo.push(await timed(rig.undo));
    assert.equal(readdirSync(rig.at('sorted')).length, 0);
  }
  const [plain, move, undo] = Object.values(times).map(median);
  report(
    `Moving ${count.toLocaleString('en')} files (${time(move)}) and a rename loop (${time(plain)})`,
    move / plain,
    5,
    'x',
  );
  report(`Undoing that (${time(undo)})`, undo / plain, 5, 'x');
  await finish(rig);
}

async function smallFolder() {
  const rig = brokerOver(50, 10);
  const added = (work) => medianOf(51, () => timed(() => rig.command(work)));
  note('Added to a command in a folder of 50 files, nothing changed', time(await added(() => {})));
  note(
    'The same, one file changed each time',
    time(await added(() => writeFileSync(rig.at('out'), `${Math.random()}`))),
  );
  await finish(rig);
}

async function repository() {
  const rig = brokerOver(60_000, 100);
  sh('git init -q; echo node_modules > .gitignore; git add .; git commit -qm first; git repack -adq', rig.folder);
  const head = sh('git rev-parse HEAD', rig.folder);
  async function overhead(measure, work) {
    let own = 0;
    const whole = await timed(() => rig.command(async () => (own = await timed(work))));
    note(measure, time(whole - own));
  }
  rig.answers = ['everything'];
  await overhead('Repository of 60,000 files: added to the first command, which saves it', () => {});
  await overhead('Added to a command that changes nothing', () => {});
  await overhead('Added to an install of 15,000 files', () => fill(rig.at('node_modules'), 15_000, 50));
  await overhead('Added to a build of 500 files, which first saves the install', () => fill(rig.at('dist'), 500));
  await overhead('Added to a commit', () =>
    sh('echo edit >> part-0/file-0.txt; git add .; git commit -qm second', rig.folder),
  );
  note(`Undoing all ${rig.broker.countFor('run').total.toLocaleString('en')} changes`, time(await timed(rig.undo)));
  assert.deepEqual([sh('git rev-parse HEAD', rig.folder), sh('git status --porcelain', rig.folder)], [head, '']);
  assert.ok(!existsSync(rig.at('node_modules')));
  sh('git fsck --strict', rig.folder);
  report('Questions asked', rig.questions.length, 1, '');
  await finish(rig);
}

async function benchUndo() {
  console.log('| Measure | Yabby | Goal | |\n|---|---|---|---|');
  await smallFolder();
  await moves(5000);
  await moves(50_000);
  await tenFiles();
  await repository();
}

await benchUndo();
