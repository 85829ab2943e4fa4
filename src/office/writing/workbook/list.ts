import { YabbyError } from '../../../contract/errors.ts';
import { formulaOf } from './cell.ts';
import { type NamedTable, tablesOf } from './named-tables.ts';
import { columnName } from './references.ts';
import type { Sheet } from './sheet.ts';
import type { Workbook } from './workbook.ts';

const ROWS_SEARCHED = 30;
const TOTAL = /^\s*((grand |sub)?totals?|sum|summe|gesamt|totale?|合\s*计|总\s*计|合計|總計)\s*[:：]?\s*$/i;

/** The rows under a sheet's headings. */
export interface List {
  sheet: Sheet;
  header: number;
  /** The last row of data, which is the header if there is none. */
  last: number;
  totals: number | undefined;
  left: number;
  right: number;
  table: NamedTable | undefined;
}

const filledIn = (sheet: Sheet, row: number) =>
  sheet.rows[row]?.cells.flatMap((_, column) => (sheet.isFilled(row, column) ? column : [])) ?? [];

function isAllText(sheet: Sheet, row: number): boolean {
  const columns = filledIn(sheet, row);
  return columns.length > 1 && columns.every((column) => typeof sheet.value(row, column) === 'string');
}

/** The first row that is nearly as full as any, which a title or a date above it is not. */
function headerOf(sheet: Sheet): number | undefined {
  const rows = sheet.rows
    .flatMap((_, row) => row)
    .filter((row) => filledIn(sheet, row).length > 0)
    .slice(0, ROWS_SEARCHED);
  const fullest = Math.max(...rows.map((row) => filledIn(sheet, row).length));
  const full = rows.find((row) => filledIn(sheet, row).length > fullest * 0.7);
  // Where some columns have no heading, the first full row is already data.
  return full && !isAllText(sheet, full) && isAllText(sheet, full - 1) ? full - 1 : full;
}

/** The row above another list that starts further down, or else the sheet's last. */
export function endOf(sheet: Sheet, header: number): number {
  const isHeader = (row: number) =>
    isAllText(sheet, row) && filledIn(sheet, row + 1).length > 1 && !isAllText(sheet, row + 1);
  const next = sheet.rows.findIndex(
    (_, row) => row > header + 2 && filledIn(sheet, row - 1).length < 2 && isHeader(row),
  );
  return next < 0 ? sheet.rows.length : next - 1;
}

function isTotals(sheet: Sheet, row: number): boolean {
  return filledIn(sheet, row).some((column, place) => {
    const own = `\\$?${columnName(column)}\\$?`;
    const above = new RegExp(`^([A-Z]+\\((?:\\d+,)?)${own}\\d+:${own}(\\d+)\\)$`).exec(
      formulaOf(sheet.cell(row, column)) ?? '',
    );
    return Number(above?.[2]) < row || (place === 0 && TOTAL.test(String(sheet.value(row, column))));
  });
}

/** Finds the list as people lay one out: maybe under a title, with empty rows in it, and totals and notes beneath. */
export function listOf(workbook: Workbook, sheet: Sheet, givenHeader?: number): List {
  const tables = tablesOf(workbook, sheet).filter(({ area }) => (givenHeader ?? area.top) === area.top);
  const [table, other] = tables;
  if (other) {
    const rows = tables.map(({ name, area }) => `${name} in row ${area.top}`).join(', ');
    throw new YabbyError('bad_request', `"${sheet.name}" has several tables (${rows}). Pick one with "header_row".`);
  }
  if (table) {
    const { area, body } = table;
    const totals = area.bottom > body.bottom ? area.bottom : undefined;
    return { sheet, table, header: body.top - 1, last: body.bottom, totals, left: area.left, right: area.right };
  }

  const header = givenHeader ?? headerOf(sheet) ?? 1;
  const headings = filledIn(sheet, header);
  // A first column of labels often has no heading.
  const [left, right] = [Math.min(...headings, ...filledIn(sheet, header + 1)), headings.at(-1)];
  if (!right) throw new YabbyError('bad_request', `"${sheet.name}" has no headings in row ${header}.`);
  const filled = (row: number) => filledIn(sheet, row).filter((column) => column >= left && column <= right).length;
  const isLone = (row: number) => right > left && filled(row) === 1 && !isTotals(sheet, row);
  let [last, totals]: [number, number | undefined] = [endOf(sheet, header), undefined];
  while (last > header && (filled(last) === 0 || isLone(last) || isTotals(sheet, last))) {
    if (isTotals(sheet, last)) totals = last;
    last--;
  }
  // A row with one value is a note only where an empty row or the totals part it from the rest.
  while (isLone(last + 1)) last++;
  return { sheet, table, header, last, totals, left, right };
}

export const headingsOf = ({ sheet, header, left, right }: List) =>
  Array.from({ length: right - left + 1 }, (_, place) => String(sheet.value(header, left + place) ?? '').trim());

export function columnUnder(list: List, heading: string): number {
  const headings = headingsOf(list);
  const places = headings.flatMap((each, place) => (each.toLowerCase() === heading.trim().toLowerCase() ? place : []));
  if (places.length === 1) return list.left + Number(places[0]);
  const problem = places.length > 1 ? 'more than one column' : 'no column';
  throw new YabbyError(
    'not_found',
    `"${list.sheet.name}" has ${problem} "${heading}". Row ${list.header} has: ${headings.join(', ')}.`,
  );
}

export const isDataRow = ({ sheet, left, right }: List, row: number) =>
  filledIn(sheet, row).some((column) => column >= left && column <= right);
