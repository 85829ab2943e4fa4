// Makes a seeded run of changes, undoes it and redoes it, and kills itself at the Nth chance. A chance comes before and
// after each call that changes the disk, and after each commit.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { openBroker } from './broker.ts';
import { make } from './random-changes.ts';
import { treeOf } from './trees.ts';

const { data, folder, calls, killAt, report } = JSON.parse(process.argv[2]);
const rig = openBroker({ data, folder });
const { openSync, writeSync } = fs;
const reportFile = openSync(report, 'a');
const tell = (facts) => writeSync(reportFile, `${JSON.stringify(facts)}\n`);

let chances = 0;
function chance() {
  if (++chances === killAt) process.kill(process.pid, 'SIGKILL');
}

function interrupt(owner, name) {
  const original = owner[name];
  owner[name] = function (...args) {
    chance();
    const result = original.apply(this, args);
    chance();
    return result;
  };
}

const CHANGING = 'rename link unlink mkdir rmdir symlink copyFile writeFile chmod lutimes';
for (const name of CHANGING.split(' ')) interrupt(fs, `${name}Sync`);
interrupt(rig.journal, 'commit');
syncBuiltinESMExports();

tell({ phase: 'run' });
for (const call of calls) await make(rig, call);
tell({ phase: 'undo', after: treeOf(folder), chances });
await rig.undo({ runId: 'run' });
tell({ phase: 'redo' });
await rig.redo({ runId: 'run' });
tell({ phase: 'end', chances });
await rig.close();
