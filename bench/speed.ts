// `npm run bench [-- --peers DIR]`: the built `yabby serve`, and OpenClaw and pi if DIR has them installed.
import { spawnSync } from 'node:child_process';
import { networkInterfaces } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { openClaw, pi, yabby } from './assistants.ts';
import { figure } from './measures.ts';
import { measure } from './workload.ts';

/** What is measured, its unit, and how many times better than OpenClaw Yabby is to be. */
const MEASURES = {
  start: ['Process start to first reply, new data folder', 'ms', 30],
  tokens: ['The request for "hi"', 'tokens', 7.5],
  idle: ['Memory 15 s later', 'MiB', 10],
  turn: ['Warm turn', 'ms', 30],
  lateTurn: ['Warm turn after 200 turns', 'ms', 30],
  read: ['File-read step', 'ms', 10],
  echo: ['`echo` step', 'ms', 2],
  crowd: ['50 new conversations at once', 'ms', 30],
  crowdMemory: ['Peak memory meanwhile', 'MiB'],
};

const { peers } = parseArgs({ options: { peers: { type: 'string' } } }).values;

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
for (const [key, [name, unit, goal]] of Object.entries(MEASURES)) {
  const values = results.map((figures) => figures[key]);
  const ratio = values[1] / values[0];
  const verdict = goal ? `${goal}x, ${ratio >= goal ? 'met' : 'MISSED'}` : '';
  row([
    name,
    ...values.map((value) => (value ? figure(value, unit) : '')),
    ...(peers ? [`${ratio.toFixed(1)}x`, verdict] : []),
  ]);
}
