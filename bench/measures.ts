import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';

export const median = (values) => values.toSorted((one, other) => one - other)[Math.floor(values.length / 2)];

export async function medianOf(count, measure) {
  const values = [];
  for (let at = 0; at < count; at++) values.push(await measure());
  return median(values);
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The time in ms, with the longest stall of the main thread in brackets. */
export async function withStall(work) {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  await sleep(5);
  const time = await timed(work);
  await sleep(5);
  delay.disable();
  return `${time.toFixed(0)} (${(delay.max / 1e6).toFixed(0)})`;
}

/** Twelve words of five thousand, the first few of which are far more common than the rest. */
export function sentence(number) {
  const word = (place) => Math.floor(5000 ** (Math.abs(Math.sin(number * 12 + place) * 1e4) % 1));
  return Array.from({ length: 12 }, (_, place) => `w${word(place).toString(36)}`).join(' ');
}

export const figure = (value, unit) =>
  `${value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 1 : 0 })} ${unit}`;

export function report(measure, value, goal, unit) {
  console.log(`| ${measure} | ${figure(value, unit)} | ${figure(goal, unit)} | ${value <= goal ? 'met' : 'MISSED'} |`);
}

/** A process and all beneath it. */
export const processTree = (pid) => [
  pid,
  ...readdirSync(`/proc/${pid}/task`)
    .flatMap((task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [])
    .flatMap(processTree),
];

const mebibytes = (pid, file, field) =>
  processTree(pid).reduce((sum, each) => {
    const kibibytes = new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(readFileSync(`/proc/${each}/${file}`, 'utf8'));
    return sum + (kibibytes?.[1] ?? 0) / 1024;
  }, 0);

/** The Pss, Rss or Anonymous memory, in MiB, of a process and all beneath it. */
export const treeMemory = (pid, kind) => mebibytes(pid, 'smaps_rollup', kind);

/** The highest Rss of each process in the tree while `work` runs, added up, in MiB. */
export async function peakMemoryDuring(pid, work) {
  for (const each of processTree(pid)) writeFileSync(`/proc/${each}/clear_refs`, '5');
  await work();
  return mebibytes(pid, 'status', 'VmHWM');
}
