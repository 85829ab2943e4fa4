import type { Entries } from './entries.ts';
import { isoOf } from './periods.ts';

const FEWEST_TO_JUDGE = 5;
const FEWEST_IN_GROUP = 8;
/** How many times as far from the median as the ninth decile (or the first) a value must lie. */
const FENCE = 2.5;
const RARE = 0.2;
const STRAY_DAYS = 180;

interface Anomaly {
  row: number;
  column?: string;
  value: number | string | null;
  group?: string;
  reason: string;
  /** The higher, the sooner it is listed. */
  weight: number;
}

const quantile = (sorted: Float64Array | Float32Array, share: number) =>
  sorted[share > 0.5 ? Math.floor(share * (sorted.length - 1)) : Math.ceil(share * (sorted.length - 1))] ?? 0;

function medianOf(sorted: Float64Array): number {
  const middle = (sorted.length - 1) / 2;
  return Number((((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2).toPrecision(15));
}

/** Amounts are skewed, so the upper fence is set on their ratios. */
function fencesOf(sizes: Float64Array) {
  const sorted = sizes.sort();
  const median = medianOf(sorted);
  const spread = quantile(sorted, 0.9) / median;
  return {
    median,
    high: median * (spread === 1 ? 5 : Math.max(2, spread ** FENCE)),
    low: Math.min(median / 3, median - FENCE * (median - quantile(sorted, 0.1))),
  };
}

/** The fences of each group that is large enough for its own, and those of all rows. */
function fencesIn({ values, groups, groupNames }: Entries, sign: number) {
  const counts = new Uint32Array(Math.max(1, groupNames.length));
  const eachSize = (take: (size: number, group: number) => void) => {
    for (let at = 0; at < values.length; at++)
      if ((values[at] ?? 0) * sign > 0) take((values[at] ?? 0) * sign, groups[at] ?? 0);
  };
  eachSize((_, group) => {
    counts[group] = (counts[group] ?? 0) + 1;
  });
  // Each group gets a stretch of one array.
  let size = 0;
  const ends = counts.map((count) => {
    size += count;
    return size - count;
  });
  const sizes = new Float64Array(size);
  eachSize((each, group) => {
    sizes[ends[group] ?? 0] = each;
    ends[group] = (ends[group] ?? 0) + 1;
  });
  const ofGroups = Array.from(counts, (count, group) =>
    count >= FEWEST_IN_GROUP && counts.length > 1
      ? fencesOf(sizes.subarray((ends[group] ?? 0) - count, ends[group]))
      : undefined,
  );
  return { ofGroups, overall: size >= FEWEST_TO_JUDGE ? fencesOf(sizes) : undefined };
}

/** The days outside which a date is more likely mistyped than meant. */
export function usualDays({ days }: Entries): [number, number] {
  // NaN sorts last.
  const all = days.toSorted();
  const sorted = all.subarray(0, all.findLastIndex((day) => !Number.isNaN(day)) + 1);
  const [early, late] = [quantile(sorted, 0.02), quantile(sorted, 0.98)];
  const margin = sorted.length < FEWEST_IN_GROUP ? Number.POSITIVE_INFINITY : Math.max(STRAY_DAYS, late - early);
  return [early - margin, late + margin];
}

/** Each row whose fingerprint was seen before, with the place of the first. */
function* repeats({ fingerprints }: Entries): Generator<[at: number, first: number]> {
  const twice = new Set(fingerprints.toSorted().filter((each, at, all) => each === all[at - 1]));
  // Where many rows are alike, being alike is no sign of a mistake.
  if (twice.size > Math.max(3, fingerprints.length / 20)) return;
  const firsts = new Map<number, number>();
  for (const [at, fingerprint] of fingerprints.entries()) {
    const first = firsts.get(fingerprint);
    if (first !== undefined) yield [at, first];
    else if (twice.has(fingerprint)) firsts.set(fingerprint, at);
  }
}

function* anomaliesIn(entries: Entries, [earliest, latest]: [number, number]): Generator<Anomaly> {
  const { rows, values, days, groups, groupNames, columnNames } = entries;
  const count = (sign: number) => values.reduce((all, value) => all + Number(Math.sign(value) === sign), 0);
  const [positive, negative] = [count(1), count(-1)];
  const usualSign = negative > positive ? -1 : 1;
  const otherSignIsRare =
    Math.min(positive, negative) <= Math.max(1, (positive + negative) * RARE) && positive + negative > 3;

  const { ofGroups, overall } = fencesIn(entries, usualSign);
  const anomaly = (at: number, reason: string, weight: number): Anomaly => ({
    row: rows[at] ?? 0,
    ...(columnNames.size > 0 && { column: columnNames.get(days[at] ?? 0) }),
    value: Number.isNaN(values[at]) ? null : (values[at] ?? null),
    ...(groupNames[groups[at] ?? 0] && { group: groupNames[groups[at] ?? 0] }),
    reason,
    weight,
  });

  for (const [at, value] of values.entries()) {
    const own = ofGroups[groups[at] ?? 0];
    const [fences, size, day] = [own ?? overall, value * usualSign, days[at] ?? Number.NaN];
    if (Number.isNaN(value)) yield anomaly(at, 'It has no number, so it is in no total', 3);
    else if (size < 0 && otherSignIsRare)
      yield anomaly(
        at,
        usualSign > 0 ? 'Negative, where most are positive' : 'Positive, where most are negative',
        4 - size / (fences?.median ?? 1),
      );
    else if (fences && (size > fences.high || (size >= 0 && size < fences.low))) {
      const ratio = size / fences.median;
      const against = `the median of ${own ? 'its group' : 'all rows'}, ${fences.median * usualSign}`;
      yield ratio > 1
        ? anomaly(at, `${Number(ratio.toFixed(1))} times ${against}`, 2 + ratio)
        : anomaly(at, `Only ${Number((ratio * 100).toPrecision(2))}% of ${against}`, 3 - ratio);
    }
    if (days.length > 0 && Number.isNaN(day))
      yield anomaly(at, 'It has no date, so it is in the total but in no period', 3);
    if (day < earliest || day > latest)
      yield anomaly(at, `Its date, ${isoOf(day)}, is far from all others, so it is in the total but in no period`, 50);
  }
  for (const [at, first] of repeats(entries))
    yield anomaly(at, `The same as row ${rows[first]} in every column. Both are counted`, 5);
}

export function gravestAnomalies(entries: Entries, usual: [number, number], top: number) {
  let [kept, count]: [Anomaly[], number] = [[], 0];
  const cut = () => kept.sort((one, other) => other.weight - one.weight || one.row - other.row).slice(0, top);
  for (const anomaly of anomaliesIn(entries, usual)) {
    count++;
    if (kept.push(anomaly) > 1000) kept = cut();
  }
  return { anomaly_count: count, anomalies: cut().map(({ weight: _, ...shown }) => shown) };
}
