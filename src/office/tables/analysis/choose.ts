import { YabbyError } from '../../../contract/errors.ts';
import type { Column, ReadOptions } from '../columns.ts';
import { onlyReading } from '../conventions.ts';
import { readDate } from '../dates.ts';
import { openGrids, titleOf } from '../grid.ts';
import { isMoney } from '../numbers.ts';
import { letterOf, readTable, type Table } from '../table.ts';
import { GROUP_NAMES, NAMES, nameKey, namesMeasure } from '../words.ts';
import { dayOf } from './periods.ts';

export interface Wanted extends ReadOptions {
  path: string;
  sheet?: string;
  value?: string;
  date?: string;
  group?: string;
}

const listed = (names: (string | undefined)[]) =>
  names
    .slice(0, 40)
    .map((name) => `"${name}"`)
    .join(', ');

/** The sheet asked for, or else the longest visible one with numbers in it. */
export async function chooseTable(wanted: Wanted): Promise<{ table: Table; notes: string[] }> {
  const grids = await openGrids(wanted.path, wanted.encoding);
  const sheets = grids.flatMap(({ sheet }) => sheet ?? []);
  const candidates = grids
    .filter(({ sheet }) => !wanted.sheet || !sheet || nameKey(sheet) === nameKey(wanted.sheet))
    .sort((one, other) => Number(one.hidden) - Number(other.hidden) || (other.height ?? 0) - (one.height ?? 0));
  if (candidates.length === 0)
    throw new YabbyError('not_found', `There is no sheet "${wanted.sheet}". There are ${listed(sheets)}.`);

  let table: Table | undefined;
  for (const grid of candidates) {
    const read = await readTable(grid, wanted);
    const fits = read?.columns.some(({ kind, name }) =>
      wanted.value ? nameKey(name) === nameKey(wanted.value) : kind === 'number',
    );
    if (fits || !table) table = read;
    if (fits) break;
  }
  if (!table)
    throw new YabbyError('failed', `${wanted.path} has nothing in it${wanted.sheet ? ' on that sheet' : ''}.`);
  const others = grids.filter((grid) => grid !== table.grid && grid.height).map(({ sheet }) => sheet);
  return {
    table,
    notes:
      others.length > 0 && !wanted.sheet
        ? [`Other sheets are not counted: ${listed(others)}. Give sheet for one of them.`]
        : [],
  };
}

function named(table: Table, argument: string, name: string, kind?: Column['kind']): Column {
  const { columns } = table;
  const column =
    columns.find((each) => nameKey(each.name) === nameKey(name)) ??
    columns.find(({ index }) => letterOf(index) === name);
  if (!column)
    throw new YabbyError(
      'not_found',
      `${argument}: ${titleOf(table.grid)} has no column "${name}". It has ${listed(columns.map((each) => each.name))}.`,
    );
  if (kind && column.kind !== kind && !(kind === 'date' && holdsYears(column)))
    throw new YabbyError('bad_request', `${argument}: "${column.name}" does not hold ${kind}s${example(column)}.`);
  return column;
}

function example({ survey }: Column): string {
  const [text] = survey.spellings?.keys() ?? [];
  return text === undefined ? '' : `, but text such as "${text.slice(0, 40)}"`;
}

const holdsYears = ({ kind, survey }: Column) =>
  kind === 'number' && survey.whole && survey.least >= 1900 && survey.most <= 2200;

/** Whether the sum of a column means anything. */
export const addsUp = (column: Column) =>
  column.kind === 'number' &&
  column.unit !== '%' &&
  ![NAMES.code, NAMES.year, NAMES.calendar, NAMES.price, NAMES.rate].some((names) => names(column.name));

/** The first day of the period that a column is named after, if it is. */
export function dayNamedBy({ name }: Column): number | undefined {
  const iso = onlyReading(readDate(name.replace(/^(?:FY ?)?(\d{4})年?$/, '$1-01'))?.readings ?? {});
  return iso === undefined ? undefined : dayOf(iso);
}

/** Of columns that rank alike, the first. */
function best(columns: Column[], rank: (column: Column) => number): Column | undefined {
  return columns.toSorted((one, other) => rank(other) - rank(one))[0];
}

function valueRank(column: Column): number {
  const { name, unit, survey } = column;
  const numbering = survey.whole && survey.filled > 1 && survey.most - survey.least + 1 === survey.filled;
  if (!addsUp(column)) return NAMES.price(name) || NAMES.rate(name) ? -1 : -2;
  const money = isMoney(unit) || !survey.whole;
  if (/(?<![a-z])(tax|vat|discount|target|budget|mwst)(?![a-z])|税额|目标/i.test(name)) return 0.5;
  if (NAMES.quantity(name)) return 2;
  const day = dayNamedBy(column);
  // The latest of such columns wins.
  if (day !== undefined) return 3 + day / 1e6;
  return (
    (NAMES.takings(name) ? 8 : NAMES.amount(name) ? 6 : NAMES.money(name) ? 4 : money ? 2 : -Number(numbering) / 2) +
    (money ? 1 : 0)
  );
}

function groupRank({ name, survey }: Column): number {
  const names = survey.spellings?.size ?? survey.filled;
  if (NAMES.currency(name)) return -3;
  if (NAMES.code(name)) return -2;
  if (names < 2) return -1;
  const known = GROUP_NAMES.findIndex((test) => test(name));
  return known >= 0 ? 10 - known : Number(names <= survey.filled / 2);
}

export function chooseColumns(table: Table, wanted: Wanted) {
  const { columns } = table;
  const ofKind = (kind: Column['kind']) => columns.filter((column) => column.kind === kind && column.survey.filled > 0);
  const value = wanted.value ? named(table, 'value', wanted.value, 'number') : best(ofKind('number'), valueRank);
  // Falling back on another column would answer another question.
  const unread = columns.find(
    (column) =>
      column.kind === 'text' &&
      column.survey.filled + column.survey.counts.missing > 0 &&
      namesMeasure(column.name) &&
      looksNumeric(column) &&
      !NAMES.quantity(column.name),
  );
  if (!wanted.value && unread && (!value || valueRank(value) < valueRank({ ...unread, kind: 'number' }))) {
    const why =
      unread.survey.filled > 0
        ? `does not hold numbers${example(unread)}`
        : 'holds only errors, or formulas with no saved value';
    throw new YabbyError(
      'failed',
      `"${unread.name}" ${why}. Correct the file, or give value to add up another column.`,
    );
  }
  if (!value) {
    const lack = columns.some(({ survey }) => survey.filled > 0) ? 'no column of numbers' : 'a header but no rows';
    throw new YabbyError(
      'failed',
      `${titleOf(table.grid)} has ${lack}. Its columns are ${listed(columns.map(({ name }) => name))}. If those are wrong, give header_row.`,
    );
  }

  const month = columns.find(({ name }) => NAMES.month(name));
  const finer = !month && columns.some(({ name }) => NAMES.calendar(name));
  const years = finer ? undefined : columns.find((column) => NAMES.year(column.name) && holdsYears(column));
  const date = wanted.date
    ? named(table, 'date', wanted.date, 'date')
    : (best(ofKind('date'), ({ survey }) => survey.counts.date + survey.counts.number) ?? years);
  const group = wanted.group
    ? named(table, 'group', wanted.group)
    : best(
        ofKind('text').filter(({ name }) => !NAMES.date(name) || ofKind('text').length === 1),
        groupRank,
      );
  const problems = [
    value.problem,
    date?.problem,
    group?.problem,
    NAMES.quantity(value.name) ? undefined : table.mixedCurrencies,
  ].filter(Boolean);
  if (problems.length > 0) throw new YabbyError('bad_request', [...new Set(problems)].join(' '));
  // A column of years is joined with the months beside it.
  return { value, date, month: date?.kind === 'number' ? month : undefined, group };
}

/** "about 12" or "#REF!", but not the names under "Sales rep". */
const looksNumeric = ({ survey }: Column) =>
  survey.filled === 0 ||
  survey.counts.number > 0 ||
  [...(survey.spellings?.keys() ?? [])].every((text) => /^\W*\d/.test(text));
