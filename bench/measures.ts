import { readdirSync, readFileSync } from 'node:fs';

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

export function report(measure, value, goal, unit) {
  const figure = (number) => `${number.toLocaleString('en', { maximumFractionDigits: number < 100 ? 1 : 0 })} ${unit}`;
  console.log(`| ${measure} | ${figure(value)} | ${figure(goal)} | ${value <= goal ? 'met' : 'MISSED'} |`);
}

/** The Pss or Rss, in MiB, of a process and all beneath it. */
export function treeMemory(pid, kind) {
  const inProc = (name) => readFileSync(`/proc/${pid}/${name}`, 'utf8');
  const own = new RegExp(`^${kind}: +(\\d+)`, 'm').exec(inProc('smaps_rollup'))[1] / 1024;
  return readdirSync(`/proc/${pid}/task`)
    .flatMap((task) => inProc(`task/${task}/children`).match(/\d+/g) ?? [])
    .reduce((sum, child) => sum + treeMemory(child, kind), own);
}
