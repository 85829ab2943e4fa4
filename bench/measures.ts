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
