import { remembering } from '../reading/remembering.ts';
import type { Cell } from '../reading/workbook.ts';
import { isFilled, quoted } from './cells.ts';
import type { Column, Value } from './columns.ts';
import { difference, ExactSum } from './exact-sum.ts';
import type { Remarks } from './remarks.ts';
import { NAMES, STATISTIC_LABEL, TOTAL_LABEL, TOTAL_WITHIN } from './words.ts';

/** How many earlier totals a later one is looked for across. */
const MOST_MARKS = 400;
const ROUNDING = 0.0051;
const TOTAL = 'Left out as a total or a subtotal';

const labelOf = remembering((text: string) => {
  const label = text.replace(/(?<=\p{sc=Han})\s+/gu, '');
  if (TOTAL_LABEL.test(label)) return 'total';
  return STATISTIC_LABEL.test(label) ? 'statistic' : TOTAL_WITHIN.test(label) ? 'partly' : 'none';
});

/**
 * Tells the rows that sum up others from the data. A label alone does not decide, since a customer can be called Total:
 * the row must also add up, or lack what other rows have.
 */
export function totalsFinder(columns: Column[], rowCount: number, remarks: Remarks) {
  const places = (wanted: (column: Column) => boolean) => columns.flatMap((column, at) => (wanted(column) ? at : []));
  const measures = places(({ kind, name }) => kind === 'number' && !NAMES.code(name) && !NAMES.year(name));
  const identifying = places((column) => !measures.includes(columns.indexOf(column)) && column.survey.filled > rowCount / 2);
  const sums = measures.map(() => new ExactSum());
  /** The running sums at the start and at each total. */
  const marks = [{ rows: 0, sums: measures.map(() => 0) }];
  let rows = 0;
  let closed = false;

  const spanAddedUp = (values: Value[]) =>
    marks.find((mark) => {
      const stated = measures.filter((at) => values[at]);
      const agreeing = measures.filter((at, nth) => values[at] && Math.abs((sums[nth]?.value ?? 0) - (mark.sums[nth] ?? 0) - Number(values[at])) < ROUNDING);
      return rows > mark.rows && agreeing.length > 0 && agreeing.length * 2 >= stated.length;
    });

  function remarkFor(cells: Cell[], values: Value[], row: number): string | undefined {
    const labelled = cells.find((cell) => typeof cell === 'string' && cell.length < 60 && !(cell.charCodeAt(0) < 58 && cell.length < 8) && labelOf(cell) !== 'none');
    const label = typeof labelled === 'string' ? labelOf(labelled) : 'none';
    let lacking = 0;
    for (const at of identifying) if (values[at] === null) lacking++;
    if (label === 'none' && lacking === 0) return undefined;

    const bare = lacking > 0 && identifying.length - lacking <= (label === 'none' && identifying.length < 3 ? 0 : 1);
    const span = label !== 'none' || bare ? spanAddedUp(values) : undefined;
    const only = identifying.length <= 1;
    const isTotal = {
      total: span || lacking > 0 || only,
      partly: span || bare,
      statistic: lacking > 0 || closed,
      none: span && rows - span.rows > 1,
    }[label];
    if (!isTotal) {
      if (label === 'total') remarks.add('Counted as data despite its label, since it is a full row and no sum of others', row, quoted(labelled));
      return closed && lacking > 0 && rows * 2 > rowCount && marks.length === 2 && bare ? 'Left out as a summary under the total' : undefined;
    }
    const stated = measures.findLastIndex((at) => values[at] !== null);
    const since = marks.at(-1) ?? { rows, sums: [] };
    if (label === 'total' && !span && stated >= 0 && rows > since.rows) {
      const sum = difference(sums[stated]?.value ?? 0, since.sums[stated] ?? 0);
      remarks.add("The file's own total differs from the rows above it", row, `it says ${values[measures[stated] ?? 0]}, they add up to ${sum}`);
    }
    if (marks.push({ rows, sums: sums.map(({ value }) => value) }) > MOST_MARKS) marks.splice(1, 1);
    closed = rows > 0;
    return TOTAL;
  }

  /** Call it on every row in order. It says whether the row is data. */
  return (cells: Cell[], values: Value[], row: number): boolean => {
    const remark = measures.length > 0 ? remarkFor(cells, values, row) : undefined;
    if (remark) {
      remarks.add(remark, row, quoted(cells.find(isFilled)));
      return false;
    }
    if (rows === rowCount - 1 && rows > 2 && spanAddedUp(values)) remarks.add('Counted as data, though it equals the sum of the rows above (last_row leaves it out)', row);
    for (let nth = 0; nth < measures.length; nth++) sums[nth]?.add(Number(values[measures[nth] ?? 0]));
    rows++;
    closed = false;
    return true;
  };
}
