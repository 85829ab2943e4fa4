import { isDateFormat } from 'numfmt';
import { z } from 'zod';
import { YabbyError } from '../../../contract/errors.ts';
import { numberFormat } from '../number-format.ts';
import { Formula } from './formula.ts';
import { columnUnder, type List, listOf } from './list.ts';
import { cellName } from './references.ts';
import type { Sheet } from './sheet.ts';
import type { Workbook } from './workbook.ts';

const plain = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const described = z.strictObject({
  value: plain.optional(),
  formula: z.string().max(8000).optional(),
  format: numberFormat.optional(),
});

export const cellInput = z.union([plain, described], {
  error: ({ input }) =>
    described.safeParse(input).error?.issues.find(({ code }) => code === 'custom')?.message ??
    'must be a value, {formula, format} or {value, format}',
});
export type CellInput = z.infer<typeof cellInput>;

export const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?))?$/;
/** No leading zero and at most fifteen digits, so that a code or a long id is never taken for one. */
const PLAIN_NUMBER = /^-?(?=[\d.]{1,15}$)(0|[1-9]\d*)(\.\d+)?$/;
const SEPARATED_DIGITS = /^\W*\d+([.,\s']\d+)+\W*$/;
const DAY = 86_400_000;

function serialOf(text: string, countsFrom1904: boolean) {
  const [, day = '', time] = ISO_DATE.exec(text) ?? [];
  const moment = Date.parse(`${day}T${time ?? '00:00'}Z`);
  // Excel counts a 29 February 1900 that never was, and has no dates before that year.
  if (!moment && moment !== 0) return undefined;
  if (day < (countsFrom1904 ? '1904' : '1900-03') || !new Date(moment).toISOString().startsWith(day)) return undefined;
  const serial = (moment - Date.parse(countsFrom1904 ? '1904-01-01' : '1899-12-30')) / DAY;
  return { serial, format: time ? 'yyyy-mm-dd hh:mm' : 'yyyy-mm-dd' };
}

/** Reads a formula in which [Heading] is the cell of that column in `row`. */
export const formulaFor = (text: string, row: number, list: () => List) =>
  new Formula(text, (heading) => cellName(row, columnUnder(list(), heading)));

export interface Target {
  sheet: Sheet;
  row: number;
  column: number;
  style: number;
  list?: List;
}

export function enterFormula({ sheet, row, column, style }: Target, formula: Formula, rowsDown = 0): void {
  const name = cellName(row, column);
  for (const operand of formula.operands(rowsDown)) {
    const text = sheet.value(operand.row, operand.column);
    if (typeof text !== 'string' || !SEPARATED_DIGITS.test(text.normalize('NFKC'))) continue;
    const cell = cellName(operand.row, operand.column);
    const fix = `Set it to a number, or name its decimal and thousands signs, as in NUMBERVALUE(${cell},",",".")`;
    throw new YabbyError(
      'bad_request',
      `${cell} holds "${text}" as text, which each country's Excel reads differently. ${fix}.`,
    );
  }
  sheet.write(row, column, null, style, formula.xml(name, rowsDown));
  sheet.givenFormulas.add(name);
}

/** Text becomes a date only in ISO form, and a number only in a cell whose format is for numbers. */
function understood({ styles, countsFrom1904 }: Workbook, value: z.infer<typeof plain>, style: number) {
  const shownAs = styles.formatOf(style);
  if (typeof value !== 'string' || shownAs === '@') return { value, style };
  const date = ISO_DATE.test(value) && serialOf(value, countsFrom1904);
  if (date) return { value: date.serial, style: isDateFormat(shownAs) ? style : styles.withFormat(style, date.format) };
  const isNumber = PLAIN_NUMBER.test(value) && /[0#]/.test(shownAs) && !isDateFormat(shownAs);
  return { value: isNumber ? Number(value) : value || null, style };
}

/** Text is never taken for a formula. */
export function enter(workbook: Workbook, target: Target, input: CellInput): void {
  const { sheet, row, column, list } = target;
  const { value = null, formula, format } = typeof input === 'object' && input ? input : { value: input };
  const style = format ? workbook.styles.withFormat(target.style, format) : target.style;
  if (formula === undefined) {
    const stored = understood(workbook, value, style);
    sheet.write(row, column, stored.value, stored.style);
  } else if (value === null) {
    enterFormula(
      { ...target, style },
      formulaFor(formula, row, () => list ?? listOf(workbook, sheet)),
    );
  } else throw new YabbyError('bad_request', `${cellName(row, column)} has both a value and a formula.`);
}
