import { YabbyError } from '../../contract/errors.ts';
import type { Cell } from '../reading/workbook.ts';
import { OVERFULL, scanBody } from './body.ts';
import { contentOf, isFilled, kindOf, quoted, unitOf } from './cells.ts';
import { type Column, columnOf, type ReadOptions, type Value } from './columns.ts';
import { type Grid, titleOf } from './grid.ts';
import { findLayout } from './layout.ts';
import { isMoney, sameUnit } from './numbers.ts';
import { Remarks } from './remarks.ts';
import { Survey } from './survey.ts';
import { Totals } from './totals.ts';
import { NAMES, nameKey } from './words.ts';

/** A grid read as a table: named columns of one kind each, and only the rows that are data. */
export interface Table {
  grid: Grid;
  headerRow: number | null;
  columns: Column[];
  /** Before totals and other currencies are left out. */
  mostRows: number;
  /** Says so if a column of currencies names several and none was chosen. */
  mixedCurrencies?: string;
  /** Visits every row of data, and returns what was left out or assumed, for the table and for the columns `used`. */
  scan(visit: (values: Value[], row: number, cells: Cell[]) => void, used?: Column[]): Promise<string[]>;
}

export const letterOf = (index: number): string =>
  (index < 26 ? '' : letterOf(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

function namedColumns(names: string[], surveys: Survey[], options: ReadOptions): Column[] {
  const taken = new Set<string>();
  return surveys.flatMap((survey, index) => {
    if (!names[index] && survey.filled === 0) return [];
    const wanted = names[index]?.normalize() || `Column ${letterOf(index)}`;
    const name = taken.has(nameKey(wanted)) ? `${wanted} ${letterOf(index)}` : wanted;
    taken.add(nameKey(name));
    return columnOf(name, index, survey, surveys, options);
  });
}

/** The currency of a row, where the table has several: from a column of their names, or from the signs of amounts. */
function currencies(columns: Column[]) {
  const named = columns.find(({ name, kind }) => kind === 'text' && NAMES.currency(name));
  const names = [...(named?.survey.spellings?.keys() ?? [])].filter(
    (name, at, all) => all.findIndex((other) => sameUnit(name, other)) === at,
  );
  const signed = columns.filter(({ survey }) => survey.units.size > 1 && [...survey.units.keys()].every(isMoney));
  return {
    mixed:
      names.length > 1
        ? `"${named?.name}" names the currencies ${names.join(', ')}, whose amounts do not add up. Give currency to take one at a time.`
        : undefined,
    any: names.length > 1 || signed.length > 0,
    of: (cells: Cell[]) =>
      signed.map(({ index }) => unitOf(contentOf(cells[index]))).find(Boolean) ??
      String(cells[named?.index ?? -1] ?? ''),
  };
}

/** A row with gaps and at most one name or date may be a subtotal. Only a table with such rows needs a pass to find out. */
const isBare = (cells: Cell[], width: number) =>
  (cells.length < width || !Array.from(cells).every(isFilled)) &&
  cells.filter((cell) => /text|date/.test(kindOf(contentOf(cell)))).length <= 1;

/** Undefined for a grid with nothing in it. */
export async function readTable(grid: Grid, options: ReadOptions = {}): Promise<Table | undefined> {
  const layout = await findLayout(grid, options.header_row);
  if (!layout) return undefined;
  const surveys = layout.names.map(() => new Survey());
  const shapes = new Remarks();
  let [rowCount, bareRows] = [0, 0];
  await scanBody(grid, layout, options.last_row, shapes, (cells, row) => {
    rowCount++;
    if (isBare(cells, surveys.length)) bareRows++;
    while (surveys.length < cells.length) surveys.push(new Survey());
    for (let index = 0; index < cells.length; index++) surveys[index]?.see(cells[index], row);
  });
  if (shapes.count(OVERFULL) * 10 > rowCount) {
    const rows = shapes
      .list()
      .find((remark) => remark.startsWith(OVERFULL))
      ?.slice(OVERFULL.length);
    throw new YabbyError(
      'failed',
      `In ${titleOf(grid)}, many rows have more cells than the header in row ${layout.header?.row}${rows} A separator may stand unquoted in a number or a name. If the header is another row, give header_row.`,
    );
  }

  const columns = namedColumns(layout.names, surveys, options);
  const valuesOf = (cells: Cell[]) => columns.map((column) => column.read(cells[column.index]));
  const rehearsal = new Totals(columns, rowCount, new Remarks());
  const { leading } = rehearsal;
  if (bareRows > 1)
    await scanBody(grid, layout, options.last_row, new Remarks(), (cells, row) =>
      rehearsal.isData(cells, valuesOf(cells), row),
    );
  const currency = currencies(columns);
  const chosen = currency.any ? options.currency : undefined;
  return {
    grid,
    headerRow: layout.header?.row ?? null,
    columns,
    mostRows: rowCount,
    mixedCurrencies: chosen ? undefined : currency.mixed,
    async scan(visit, used = columns) {
      const remarks = new Remarks();
      const totals = new Totals(columns, rowCount, remarks, leading);
      const checked = used
        .filter(({ kind, problem }) => kind !== 'text' && !problem)
        .map((column) => [columns.indexOf(column), column] as const);
      await scanBody(grid, layout, options.last_row, remarks, (cells, row) => {
        const values = valuesOf(cells);
        if (!totals.isData(cells, values, row)) return;
        if (chosen && !sameUnit(chosen, currency.of(cells)))
          return remarks.add(`Left out for not being in ${chosen}`, row);
        for (const [at, { name, kind, index }] of checked) {
          if (values[at] === null && isFilled(cells[index]))
            remarks.add(`Not a ${kind} in "${name}", so read as empty`, row, quoted(cells[index]));
        }
        visit(values, row, cells);
      });
      const guessed = !options.encoding && grid.encoding && !/^utf/i.test(grid.encoding);
      return [
        ...(guessed ? [`Read as ${grid.encoding}. If names look wrong, give encoding.`] : []),
        ...(layout.header || options.header_row === 0
          ? []
          : ['No header was found, so columns go by their letters. If there is one, give header_row.']),
        ...remarks.list(),
        ...used.flatMap(({ note }) => note ?? []),
      ];
    },
  };
}
