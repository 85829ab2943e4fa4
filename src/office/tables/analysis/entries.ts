import { remembering } from '../../reading/remembering.ts';
import type { Column, Value } from '../columns.ts';
import { monthOf } from '../dates.ts';
import { ExactSum } from '../exact-sum.ts';
import type { Table } from '../table.ts';
import { NAMES, nameKey } from '../words.ts';
import { dayOf } from './periods.ts';

export const MOST_GROUPS = 100_000;

/** What is kept of each row, in columns, so that a million rows take little room. NaN is no value or no date. */
export interface Entries {
  rows: Uint32Array;
  values: Float64Array;
  days: Float32Array;
  /** Places in `groupNames`. */
  groups: Uint32Array;
  /** Empty if there are no groups, or too many. */
  groupNames: string[];
  /** Empty if two rows may well be alike. */
  fingerprints: Float64Array;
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

/** A date as it is, or the first day of a year and a month that stand in two columns. */
function whenOf(date: Value | undefined, month: Value | undefined): string {
  if (typeof date !== 'number') return date ?? '';
  const number = Number.parseInt(String(month), 10) || monthOf(String(month));
  return number >= 1 && number <= 12 ? `${date}-${String(number).padStart(2, '0')}-01` : '';
}

/** One pass over the table, for its entries and the totals of the columns `summed`. */
export async function gather(
  table: Table,
  chosen: { value: Column; date?: Column; month?: Column; group?: Column },
  summed: Column[],
) {
  const { columns, mostRows } = table;
  const { value, date, month, group } = chosen;
  const placeOf = (column: Column | undefined) => (column ? columns.indexOf(column) : -1);
  const [valueAt, dateAt, monthAt, groupAt] = [placeOf(value), placeOf(date), placeOf(month), placeOf(group)];
  const sums = summed.map((column) => ({ column, at: placeOf(column), sum: new ExactSum() }));
  const groupNames: string[] = [];
  const numberOf = group && groupNumbers(group, groupNames);
  const day = remembering(dayOf);
  const distinctive = columns.length > 2 && (date !== undefined || columns.some(({ name }) => NAMES.code(name)));

  const [rows, groups] = [new Uint32Array(mostRows), new Uint32Array(mostRows)];
  const [amounts, days] = [new Float64Array(mostRows), new Float32Array(date ? mostRows : 0)];
  const fingerprints = new Float64Array(distinctive ? mostRows : 0);
  let count = 0;
  const notes = await table.scan(
    (values, row, cells) => {
      for (const { at, sum } of sums) sum.add(Number(values[at]));
      rows[count] = row;
      amounts[count] = Number(values[valueAt] ?? Number.NaN);
      if (numberOf) groups[count] = numberOf(String(values[groupAt] ?? '(blank)'));
      if (date) days[count] = day(whenOf(values[dateAt], month ? values[monthAt] : 1));
      if (distinctive)
        fingerprints[count] = fingerprintOf(columns.map(({ index }, at) => values[at] ?? cells[index] ?? ''));
      count++;
    },
    columns.filter((column) => [...summed, date, group].includes(column)),
  );
  const ranked = groupNames.length <= MOST_GROUPS;
  const entries: Entries = {
    rows: rows.subarray(0, count),
    values: amounts.subarray(0, count),
    days: days.subarray(0, count),
    groups: (ranked ? groups : groups.fill(0)).subarray(0, count),
    groupNames: ranked ? groupNames : [],
    fingerprints: fingerprints.subarray(0, count),
  };
  return { entries, totals: new Map(sums.map(({ column, sum }) => [column, sum.value])), notes };
}
