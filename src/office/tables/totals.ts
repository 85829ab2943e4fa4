import { remembering } from '../reading/remembering.ts';
import type { Cell } from '../reading/workbook.ts';
import { contentOf, isFilled, quoted } from './cells.ts';
import type { Column, Value } from './columns.ts';
import { difference, ExactSum } from './exact-sum.ts';
import type { Remarks } from './remarks.ts';
import { NAMES, STATISTIC_LABEL, TOTAL_LABEL, TOTAL_WITHIN } from './words.ts';

/** How many earlier totals a later one is looked for across. */
const MOST_MARKS = 400;
const ROUNDING = 0.0051;

/** The running sums at some point in the table. */
interface Mark {
  rows: number;
  sums: number[];
}

const labelOf = remembering((text: string) => {
  const label = text.replace(/(?<=\p{sc=Han})\s+/gu, '');
  if (TOTAL_LABEL.test(label)) return 'total';
  return STATISTIC_LABEL.test(label) ? 'statistic' : TOTAL_WITHIN.test(label) ? 'partly' : null;
});

const isLabel = (cell: Cell): cell is string =>
  typeof cell === 'string' && cell.length < 60 && contentOf(cell) === 'text' && labelOf(cell) !== null;

/**
 * Tells the rows that sum up others from the data. A label alone does not decide, since a customer can be called Total:
 * the row must also add up, or lack what other rows have.
 */
export class Totals {
  /** The subtotals that head their groups, as in a pivot table. They are known only once a pass has ended. */
  readonly leading: Set<number>;
  readonly #measures: number[] = [];
  /** The columns that say what a row is about, and that most rows fill. */
  readonly #identifying: number[] = [];
  readonly #sums: ExactSum[];
  readonly #marks: Mark[];
  readonly #rowCount: number;
  readonly #remarks: Remarks;
  #heading: { row: number; values: Value[]; mark: Mark } | undefined;
  #rows = 0;
  #seen = 0;
  #afterTotal = false;

  constructor(columns: Column[], rowCount: number, remarks: Remarks, leading = new Set<number>()) {
    for (const [at, { kind, name, survey }] of columns.entries()) {
      if (kind === 'number' && ![NAMES.code, NAMES.year, NAMES.calendar].some((names) => names(name)))
        this.#measures.push(at);
      else if (survey.filled - survey.labels >= rowCount / 2) this.#identifying.push(at);
    }
    this.#sums = this.#measures.map(() => new ExactSum());
    this.#marks = [this.#mark()];
    this.#rowCount = rowCount;
    this.#remarks = remarks;
    this.leading = leading;
  }

  /** Call it on every row in order. */
  isData(cells: Cell[], values: Value[], row: number): boolean {
    const isLast = ++this.#seen === this.#rowCount;
    let lacking = 0;
    for (const at of this.#identifying) if (values[at] === null) lacking++;
    const bare = lacking > 0 && this.#identifying.length - lacking <= 1;
    const labelled = cells.find(isLabel);
    if (bare) this.#endGroup();

    const total =
      this.leading.has(row) || ((labelled || lacking > 0) && this.#isTotal(values, row, labelled, lacking, bare));
    this.#afterTotal = Boolean(total) && this.#rows > 0;
    if (total) {
      this.#remarks.add('Left out as a total or a subtotal', row, quoted(labelled ?? cells.find(isFilled)));
      if (this.#marks.push(this.#mark()) > MOST_MARKS) this.#marks.splice(1, 1);
    } else {
      if (isLast && this.#rows > 2 && this.#marks.some((mark) => this.#addsUp(values, mark)))
        this.#remarks.add('Counted as data, though it equals the sum of rows above (last_row leaves it out)', row);
      for (let nth = 0; nth < this.#measures.length; nth++)
        this.#sums[nth]?.add(Number(values[this.#measures[nth] ?? 0]));
      this.#rows++;
      if (bare) this.#heading = { row, values, mark: this.#mark() };
    }
    if (isLast) this.#endGroup();
    return !total;
  }

  #isTotal(values: Value[], row: number, labelled: string | undefined, lacking: number, bare: boolean): boolean {
    const label = labelled && labelOf(labelled);
    if (this.#measures.length === 0) return label === 'total' && bare;
    // What hangs beneath the last total, such as tax or an average, is no data either.
    if (this.#afterTotal && this.#rowCount - this.#seen < 6 && this.#marks.length === 2 && (bare || label)) return true;
    const span = label || bare ? this.#marks.find((mark) => this.#addsUp(values, mark)) : undefined;
    if (label === 'statistic') return lacking > 0;
    if (label === 'partly') return Boolean(span) || bare;
    if (!label) return span !== undefined && this.#rows - span.rows > 1;
    if (span) return true;

    if (lacking === 0 && this.#identifying.length > 1) {
      this.#remarks.add(
        'Counted as data despite its label, since it is a full row and no sum of others',
        row,
        quoted(labelled),
      );
      return false;
    }
    const nth = this.#measures.findLastIndex((at) => values[at] !== null);
    const since = this.#marks.at(-1)?.rows === this.#rows ? this.#marks[0] : this.#marks.at(-1);
    if (nth >= 0 && this.#rows > 0) {
      const sum = difference(this.#sums[nth]?.value ?? 0, since?.sums[nth] ?? 0);
      this.#remarks.add(
        "The file's own total differs from the rows above it",
        row,
        `it says ${values[this.#measures[nth] ?? 0]}, they add up to ${sum}`,
      );
    }
    return true;
  }

  #endGroup(): void {
    if (this.#heading && this.#addsUp(this.#heading.values, this.#heading.mark)) this.leading.add(this.#heading.row);
    this.#heading = undefined;
  }

  #mark(): Mark {
    return { rows: this.#rows, sums: this.#sums.map(({ value }) => value) };
  }

  /** Whether at least half of a row's numbers are the sums since a mark. The others may be rates. */
  #addsUp(values: Value[], since: Mark): boolean {
    let [stated, agreeing] = [0, 0];
    for (const [nth, at] of this.#measures.entries()) {
      if (!values[at]) continue;
      stated++;
      if (Math.abs((this.#sums[nth]?.value ?? 0) - (since.sums[nth] ?? 0) - Number(values[at])) < ROUNDING) agreeing++;
    }
    return this.#rows > since.rows && agreeing > 0 && agreeing * 2 >= stated;
  }
}
