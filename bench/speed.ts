// `npm run bench [-- --peers DIR]`: the built `yabby serve`, and OpenClaw and pi if DIR has them installed.
import { spawnSync } from 'node:child_process';
import { networkInterfaces } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { fail } from '../bin/new-node.js';
import { missingPeers, openClaw, pi, yabby } from './assistants.ts';
import { figure } from './measures.ts';
import { measure } from './workload.ts';

const CROWD_MIB = 250;

/** A goal is its words, and its check on the figures of Yabby, OpenClaw and pi. */
const times = (factor) => [`${factor}x`, (ours, openClaws) => openClaws / ours >= factor];
const FASTER_THAN_PI = ['faster than pi', (ours, _, pis) => ours < pis];
const FITS = [`under ${CROWD_MIB} MiB`, (ours) => ours < CROWD_MIB];

/** What is measured, its unit, and its goals. */
const MEASURES = {
  start: ['Process start to first reply, new data folder', 'ms', times(30), FASTER_THAN_PI],
  tokens: ['The request for "hi"', 'tokens', times(7.5)],
  idle: ['Memory 15 s later', 'MiB', times(10)],
  turn: ['Warm turn', 'ms', times(30)],
  lateTurn: ['Warm turn after 200 turns', 'ms', times(30)],
  read: ['File-read step', 'ms', times(10)],
  echo: ['`echo` step', 'ms', times(2)],
  crowd: ['50 new conversations at once', 'ms', times(30)],
  crowdMemory: ['Peak memory meanwhile', 'MiB', FITS],
};

const { peers } = parseArgs({ options: { peers: { type: 'string' } } }).values;
const missing = peers === undefined ? [] : missingPeers(peers);
if (missing.length > 0) {
  const install = `npm install --ignore-scripts ${missing.join(' ')}`;
  fail(
    `The peers are not all installed in "${peers}". Make that folder outside the project, and run there: ${install}`,
  );
}

// The peers must reach nothing but the stand-in, so all three run where there is only loopback.
if (peers && Object.keys(networkInterfaces()).some((name) => name !== 'lo')) {
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const script = 'ip link set lo up && exec "$@"';
  const { status, error } = spawnSync('unshare', ['-rn', 'sh', '-c', script, 'sh', ...again], { stdio: 'inherit' });
  if (error) throw error;
  process.exit(status);
}

const assistants = [yabby, ...(peers ? [openClaw, pi].map((peer) => peer(path.resolve(peers))) : [])];
const results = [];
for (const assistant of assistants) results.push(await measure(assistant));

const row = (cells) => console.log(`| ${cells.join(' | ')} |`);
const heads = ['Measure', ...assistants.map(({ name }) => name), ...(peers ? ['OpenClaw / Yabby', 'Goal'] : [])];
row(heads);
row(heads.map(() => '---'));
for (const [key, [name, unit, ...goals]] of Object.entries(MEASURES)) {
  const values = results.map((figures) => figures[key]);
  const ratio = values[1] / values[0];
  const verdict = goals.map(([words, isMet]) => `${words}, ${isMet(...values) ? 'met' : 'MISSED'}`).join('; ');
  row([
    name,
    ...values.map((value) => (value ? figure(value, unit) : '')),
    ...(peers ? [`${ratio.toFixed(1)}x`, verdict] : []),
  ]);
}
