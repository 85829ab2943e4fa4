import { z } from 'zod';
import { YabbyError } from '../../../contract/errors.ts';
import { escaped, named, withAttribute, withChild, withElement } from '../xml.ts';
import { attributeOf, FORMULA, formulaOf, spelled } from './cell.ts';
import { columnUnder, headingsOf, isDataRow, type List } from './list.ts';
import { makeRoom } from './make-room.ts';
import { columnInput, sumOf } from './new-sheet.ts';
import { areaName, areaOf, cellName, columnName, contains, copied, tokensOf } from './references.ts';
import { type CellInput, cellInput, enter, enterFormula, formulaFor } from './values.ts';
import type { Workbook } from './workbook.ts';

export const newColumn = columnInput.extend({ values: z.array(cellInput).optional() });
export const newRow = z.union([z.array(cellInput), z.record(z.string(), cellInput)]);

function byColumn(list: List, row: z.infer<typeof newRow>): Map<number, CellInput> {
  if (!Array.isArray(row))
    return new Map(Object.entries(row).map(([heading, value]) => [columnUnder(list, heading), value]));
  if (row.length <= list.right - list.left + 1) return new Map(row.map((value, place) => [list.left + place, value]));
  throw new YabbyError(
    'bad_request',
    `A new row has ${row.length} values, but the columns are: ${headingsOf(list).join(', ')}.`,
  );
}

/** New rows go above any totals. They look like the last row, and take its formulas where they give no value. */
export function appendRows(workbook: Workbook, list: List, rows: z.infer<typeof newRow>[]): string {
  const { sheet, header, last } = list;
  const given = rows.map((row) => byColumn(list, row));
  makeRoom(workbook, list, rows.length);
  for (let column = list.left; column <= list.right; column++) {
    const above = last > header ? sheet.cell(last, column) : undefined;
    const style = sheet.style(last > header ? last : last + 1, column);
    const formula = tokensOf(formulaOf(above) ?? '');
    const isArray = attributeOf(FORMULA.exec(above ?? '')?.[0] ?? '', 't') === 'array';
    for (const [place, values] of given.entries()) {
      const [row, value] = [last + 1 + place, values.get(column) ?? null];
      const start = isArray ? `<f t="array" ref="${cellName(row, column)}">` : '<f>';
      if (value !== null || formula.length === 0) enter(workbook, { sheet, row, column, style, list }, value);
      else sheet.write(row, column, null, style, `${start}${escaped(copied(formula, place + 1))}</f>`);
    }
  }
  list.last += rows.length;
  if (list.totals) list.totals += rows.length;
  const typed =
    list.totals &&
    headingsOf(list).some((_, place) => {
      const [row = 0, column] = [list.totals, list.left + place];
      return typeof sheet.value(row, column) === 'number' && formulaOf(sheet.cell(row, column)) === undefined;
    });
  const added = `Added ${rows.length > 1 ? `rows ${last + 1} to` : 'row'} ${list.last} to "${sheet.name}".`;
  return typed
    ? `${added} The totals in row ${list.totals} are typed numbers, not formulas, and are now out of date.`
    : added;
}

/** Takes the new column into the list's filter, and into its table if it is one. */
function widen(workbook: Workbook, { sheet, table, right }: List, heading: string) {
  const widened = (element: string) => {
    const area = areaOf(attributeOf(element, 'ref') ?? 'A1');
    return area.right === right ? withAttribute(element, 'ref', areaName({ ...area, right: right + 1 })) : element;
  };
  if (!table) sheet.frame = withElement(sheet.frame, 'autoFilter', widened);
  if (!table) return;
  workbook.change(table.part, (xml) => {
    // A table that a query fills must match the query's fields, so the column only stands beside it.
    if (/ tableType="(queryTable|xml)"/.test(xml)) return xml;
    const ids = named(xml, 'tableColumn').map(({ attributes }) => Number(attributes.id));
    const column = `<tableColumn id="${Math.max(...ids) + 1}" name="${spelled(heading)}"/>`;
    const longer = withElement(xml, 'tableColumns', (all) =>
      withAttribute(withChild(all, column), 'count', ids.length + 1),
    );
    return withElement(withElement(longer, 'table', widened), 'autoFilter', widened);
  });
}

/** Adds a column at the right of a list, in the look of the one beside it. */
export function addColumn(
  workbook: Workbook,
  list: List,
  { header, formula, format, total, values }: z.infer<typeof newColumn>,
): string {
  const { sheet, right, totals } = list;
  const { styles } = workbook;
  const column = right + 1;
  const refuse = (problem: string) =>
    new YabbyError('bad_request', `The column "${header}" was not added: ${problem}.`);
  const rows = Array.from({ length: list.last - list.header }, (_, place) => list.header + 1 + place).filter((row) =>
    isDataRow(list, row),
  );
  const merged = sheet.merged;
  const taken = [list.header, ...rows, totals ?? list.header].find(
    (row) => sheet.isFilled(row, column) || merged.some((area) => contains(area, row, column)),
  );
  if (list.table && list.header < list.table.area.top) throw refuse('the table has no row of headings');
  if (taken) throw refuse(`${cellName(taken, column)}, to the right of the headings in row ${list.header}, is in use`);
  if (headingsOf(list).some((heading) => heading.toLowerCase() === header.toLowerCase()))
    throw refuse('it is there already');
  if (values && values.length !== rows.length) throw refuse(`it has ${values.length} values for ${rows.length} rows`);
  if (total && !totals) throw refuse('the list has no row of totals. Leave "total" out, and set a cell to a SUM');

  widen(workbook, list, header);
  list.right = column;
  const styleAt = (row: number) => styles.withFormat(sheet.style(row, right), format ?? 'General');
  sheet.write(list.header, column, header, sheet.style(list.header, right));
  const first = rows[0] ?? list.header + 1;
  const filling = formula === undefined ? undefined : formulaFor(formula, first, () => list);
  for (const [place, row] of rows.entries()) {
    const [target, value] = [{ sheet, row, column, style: styleAt(row), list }, values?.[place] ?? null];
    if (filling && value === null) enterFormula(target, filling, row - first);
    else enter(workbook, target, value);
  }
  if (totals)
    enter(workbook, { sheet, row: totals, column, style: styleAt(totals) }, total ? sumOf(list, column) : null);
  return `Added "${header}" to "${sheet.name}" as column ${columnName(column)}, in rows ${first} to ${list.last}.`;
}
