import { z } from 'zod';
import { plural } from '../../../contract/plural.ts';
import type { Made } from '../output.ts';
import { calculate } from './calculate.ts';
import { addChart } from './charts.ts';
import type { List } from './list.ts';
import { addList, fitColumn, sheetInput } from './new-sheet.ts';
import { Workbook } from './workbook.ts';

export const workbookInput = z.strictObject({ sheets: z.array(sheetInput).min(1).max(200) });

export interface NewList {
  list: List;
  charts: z.infer<typeof sheetInput>['charts'];
}

/** Widths and charts come last, since they need the results of formulas. */
export function finishLists(workbook: Workbook, lists: NewList[]) {
  return lists.flatMap(({ list, charts }) => {
    for (let column = list.left; column <= list.right; column++) fitColumn(workbook, list, column);
    return charts.map((chart) => addChart(workbook, list, chart));
  });
}

export const describeList = ({ sheet, last, totals }: List) =>
  `"${sheet.name}" has headings in row 1${last > 1 ? `, data in rows 2 to ${last}` : ''}${totals ? `, totals in row ${totals}` : ''}.`;

export function writeWorkbook({ sheets }: z.infer<typeof workbookInput>): Made {
  const workbook = Workbook.empty();
  const lists = sheets.map((sheet) => ({ list: addList(workbook, sheet), charts: sheet.charts }));
  const notes = calculate(workbook);
  const charts = finishLists(workbook, lists);
  const rows = sheets.reduce((sum, sheet) => sum + sheet.rows.length, 0);
  return {
    bytes: workbook.save(),
    summary: `${plural(sheets.length, 'sheet')}, ${plural(rows, 'row')}`,
    notes: [...lists.map(({ list }) => describeList(list)), ...workbook.remarks, ...notes],
    charts,
  };
}
