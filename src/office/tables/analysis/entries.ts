import { type Column, numbersRows } from '../columns.ts';
import { ExactSum } from '../exact-sum.ts';
import type { Table } from '../table.ts';
import { NAMES, nameKey } from '../words.ts';
import type { Chosen } from './choose.ts';

export const MOST_GROUPS = 100_000;

/** What is kept of each amount, in columns, so that a million rows take little room. NaN is no value or no date. */
export interface Entries {
  rows: Uint32Array;
  values: Float64Array;
  /** As the timeline gives them. */
  days: Float32Array;
  /** Where periods run across the top, the name of each one's column. */
  columnNames: Map<number, string>;
  /** Places in `groupNames`. */
  groups: Uint32Array;
  /** Empty if there are no groups, or too many. */
  groupNames: string[];
  /** Empty if two rows may well be alike. */
  fingerprints: Float64Array;
  /** For a level: equal for rows that are about the same thing. */
  subjects: Float64Array;
}

export interface Tally {
  sum: ExactSum;
  rows: number;
}

/** Adds up the values by their days or their groups. */
export function tallies(keys: Iterable<number>, values: Float64Array, wanted = (_key: number) => true) {
  const all = new Map<number, Tally>();
  let at = 0;
  for (const key of keys) {
    const value = values[at++] || 0;
    if (!wanted(key)) continue;
    const tally = all.get(key) ?? { sum: new ExactSum(), rows: 0 };
    if (tally.rows++ === 0) all.set(key, tally);
    tally.sum.add(value);
  }
  return all;
}

/** 53 bits of a row's values. */
function fingerprintOf(values: unknown[]): number {
  let [high, low] = [0x9e3779b9, 0x811c9dc5];
  for (const value of values) {
    const text = String(value);
    for (let at = 0; at <= text.length; at++) {
      const code = at < text.length ? text.charCodeAt(at) : 0xffff;
      high = Math.imul(high ^ code, 0x85ebca6b) ^ (high >>> 15);
      low = Math.imul(low ^ code, 0x01000193);
    }
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** Numbers each group by its name, however that is spelled. */
function groupNumbers({ name: column }: Column, names: string[]) {
  const [bySpelling, byKey] = [new Map<string, number>(), new Map<string, number>()];
  const exact = NAMES.code(column);
  return (cut: string) => {
    const known = names.length > MOST_GROUPS ? 0 : bySpelling.get(cut);
    if (known !== undefined) return known;
    // A copy, because a piece of a string keeps the whole of it in memory.
    const name = Buffer.from(cut).toString();
    const key = exact ? name : nameKey(name);
    const number = byKey.get(key) ?? names.push(name) - 1;
    byKey.set(key, number);
    bySpelling.set(name, number);
    return number;
  };
}

/** One pass over the table, for its entries and the totals of the columns `summed`. */
export async function gather(table: Table, { measure, timeline, group, level }: Chosen, summed: Column[]) {
  const { columns } = table;
  const groupAt = group ? columns.indexOf(group) : -1;
  const sums = summed.map((column) => ({ column, at: columns.indexOf(column), sum: new ExactSum() }));
  const groupNames: string[] = [];
  const numberOf = group && groupNumbers(group, groupNames);
  const distinctive =
    !measure.across && columns.length > 2 && columns.some(({ name, kind }) => kind === 'date' || NAMES.code(name));

  const parts = measure.across ? measure.columns.length : 1;
  const most = table.mostRows * parts;
  const [rows, groups] = [new Uint32Array(most), new Uint32Array(most)];
  const [amounts, days] = [new Float64Array(most), new Float32Array(timeline ? most : 0)];
  const fingerprints = new Float64Array(distinctive ? most : 0);
  const subjects = new Float64Array(level ? most : 0);
  const naming = columns.flatMap((column, at) =>
    (column.kind === 'text' || numbersRows(column)) && !timeline?.columns.includes(column) ? at : [],
  );
  const total = new ExactSum();
  let [count, rowCount] = [0, 0];
  const notes = await table.scan(
    (values, row, cells) => {
      rowCount++;
      for (const { at, sum } of sums) sum.add(Number(values[at]));
      if (distinctive)
        fingerprints[count] = fingerprintOf(columns.map(({ index }, at) => values[at] ?? cells[index] ?? ''));
      for (let part = 0; part < parts; part++) {
        const amount = measure.of(values, part);
        if (measure.across && Number.isNaN(amount)) continue;
        total.add(amount || 0);
        rows[count] = row;
        amounts[count] = amount;
        if (numberOf) groups[count] = numberOf(String(values[groupAt] ?? '(blank)'));
        if (level) subjects[count] = fingerprintOf(naming.map((at) => values[at] ?? cells[columns[at]?.index ?? 0]));
        if (timeline) days[count] = timeline.of(values, part);
        count++;
      }
    },
    columns.filter((column) => [...summed, ...measure.columns, ...(timeline?.columns ?? []), group].includes(column)),
  );
  const ranked = groupNames.length <= MOST_GROUPS;
  const entries: Entries = {
    rows: rows.subarray(0, count),
    values: amounts.subarray(0, count),
    days: days.subarray(0, count),
    columnNames: new Map(
      measure.across && timeline ? measure.columns.map(({ name }, part) => [timeline.of([], part), name]) : [],
    ),
    groups: (ranked ? groups : groups.fill(0)).subarray(0, count),
    groupNames: ranked ? groupNames : [],
    fingerprints: fingerprints.subarray(0, count),
    subjects: subjects.subarray(0, count),
  };
  return {
    entries,
    rows: rowCount,
    total: total.value,
    totals: Object.fromEntries(sums.map(({ column, sum }) => [column.name, sum.value])),
    notes,
  };
}
