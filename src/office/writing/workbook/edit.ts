import { z } from 'zod';
import { YabbyError } from '../../../contract/errors.ts';
import { plural } from '../../../contract/plural.ts';
import type { Archive } from '../archive.ts';
import type { Made } from '../output.ts';
import { Substitutions, substitutionsInput } from '../substitutions.ts';
import { calculate } from './calculate.ts';
import { formulaOf } from './cell.ts';
import { addChart, sheetChart } from './charts.ts';
import { addColumn, appendRows, newColumn, newRow } from './extend-list.ts';
import { endOf, listOf } from './list.ts';
import { addList, fitColumn, sheetInput } from './new-sheet.ts';
import { cellName, sheetNameIn } from './references.ts';
import { setCells } from './set-cell.ts';
import { type CellInput, cellInput } from './values.ts';
import { Workbook } from './workbook.ts';
import { describeList, finishLists } from './write.ts';

export const workbookEdits = z.strictObject({
  sheet: z.string().optional(),
  header_row: z.int().min(1).optional(),
  cells: z.record(z.string(), cellInput).default({}),
  append_rows: z.array(newRow).default([]),
  add_columns: z.array(newColumn).default([]),
  add_sheets: z.array(sheetInput).default([]),
  add_charts: z.array(sheetChart).default([]),
  ...substitutionsInput,
});

type Edits = z.infer<typeof workbookEdits>;

/** A cell that is one placeholder takes the value whole, so that a number stays a number. */
function substitute(workbook: Workbook, edits: Edits): string[] {
  const substitutions = new Substitutions(edits);
  if (substitutions.isEmpty) return [];
  for (const sheet of edits.sheet ? [workbook.sheet(edits.sheet)] : workbook.sheets) {
    const cells: [string, CellInput][] = [];
    sheet.eachCell((cell, row, column) => {
      const text = sheet.value(row, column);
      if (typeof text !== 'string' || formulaOf(cell) !== undefined) return;
      const value = substitutions.applyTo(text);
      if (value !== text) cells.push([cellName(row, column), value]);
    });
    setCells(workbook, sheet, cells);
  }
  return substitutions.report();
}

function setNamedCells(workbook: Workbook, { cells, sheet }: Edits): string[] {
  const bySheet = new Map<string | undefined, [string, CellInput][]>();
  for (const [address, value] of Object.entries(cells)) {
    const at = address.lastIndexOf('!') + 1;
    const name = at ? sheetNameIn({ prefix: address.slice(0, at) }) : sheet;
    bySheet.set(name, bySheet.get(name) ?? []);
    bySheet.get(name)?.push([address.slice(at), value]);
  }
  return Array.from(bySheet, ([name, own]) => {
    setCells(workbook, workbook.sheet(name), own);
    return `Set ${plural(own.length, 'cell')} in "${workbook.sheet(name).name}".`;
  });
}

/** Cells are set first, so their names mean what they meant before rows were added. */
export function editWorkbook(archive: Archive, part: string, edits: Edits): Made {
  const workbook = new Workbook(archive, part);
  const notes = [...substitute(workbook, edits), ...setNamedCells(workbook, edits)];
  const extendsList = edits.append_rows.length + edits.add_columns.length + edits.add_charts.length > 0;
  const list = extendsList ? listOf(workbook, workbook.sheet(edits.sheet), edits.header_row) : undefined;
  if (list && edits.append_rows.length > 0) notes.push(appendRows(workbook, list, edits.append_rows));
  if (list) notes.push(...edits.add_columns.map((column) => addColumn(workbook, list, column)));
  if (list && !list.table && endOf(list.sheet, list.header) < list.sheet.rows.length) {
    notes.push(`Another list seems to start in row ${endOf(list.sheet, list.header) + 1}, and was left alone.`);
  }
  const added = edits.add_sheets.map((sheet) => ({ list: addList(workbook, sheet), charts: sheet.charts }));
  notes.push(...added.map((each) => describeList(each.list)));
  if (notes.length === 0 && !list) throw new YabbyError('bad_request', 'No change was asked for.');

  const isLocked = workbook.sheets.some(
    ({ isChanged, frame }) => isChanged && /<sheetProtection[^>]* sheet="(1|true)"/.test(frame),
  );
  const problems = calculate(workbook);
  const charts = finishLists(workbook, added);
  if (list) {
    for (const place of edits.add_columns.keys()) fitColumn(workbook, list, list.right - place);
    charts.push(...edits.add_charts.map((chart) => addChart(workbook, list, chart)));
  }
  if (charts.length > 0) notes.push(`Added ${plural(charts.length, 'chart')}.`);
  if (archive.names.some((name) => name.includes('pivotTable')))
    problems.push('Pivot tables show old figures until they are refreshed.');
  return {
    bytes: workbook.save(),
    summary: notes[0] ?? '',
    notes: [...notes, ...problems],
    charts,
    whyCopy: isLocked ? 'a sheet that changed is protected against editing' : undefined,
  };
}
