import { YabbyError } from '../../../contract/errors.ts';
import { plural } from '../../../contract/plural.ts';
import { withAttribute } from '../xml.ts';
import { attributeOf, cellXml, FORMULA, formulaOf, styleOf, type Value } from './cell.ts';
import { dependants, type FormulaCell, formulasOf } from './dependencies.ts';
import { Engine } from './engine.ts';
import { cellName } from './references.ts';
import { Region } from './region.ts';
import type { Sheet } from './sheet.ts';
import type { Workbook } from './workbook.ts';

const MOST_CALCULATED = 500_000;
const MOST_CELLS_READ = 200_000_000;
const SHOWN = 5;
const CALENDAR = /DATE|DAY|MONTH|YEAR|WEEK|NOW|^TEXT$/;
/** The engine knows neither which rows a filter hides, nor the file's name or looks. */
const LOOKING_AROUND = /^(AGGREGATE|CELL|FORMULATEXT|INFO|ISFORMULA|SHEETS?)$/;
const FAULTS: Record<string, string> = {
  '#ERROR!': 'cannot be read, or gives a function the wrong number of arguments',
  '#CIRC!': 'depends on itself',
  '#SPILL!': 'gives several values. Write one formula for each cell',
};

const errorIn = (value: Value) => (typeof value === 'object' && value?.error) || '';

function regionsOf(sheets: Sheet[], formulas: FormulaCell[]) {
  const regions = sheets.map(() => new Region());
  for (const { sheet, row, column } of formulas) regions[sheet]?.add(row, column);
  return regions;
}

function evaluate(engine: Engine, sheets: Sheet[], formulas: FormulaCell[]) {
  const inputs = sheets.map((sheet) => ({ sheet, region: new Region(), lastColumn: sheet.lastColumn }));
  for (const { sheet, area } of formulas.flatMap(({ reads }) => reads)) {
    const { region, lastColumn = 0 } = inputs[sheet] ?? {};
    for (let at = area.left; at <= Math.min(area.right, lastColumn); at++) region?.add(area.top, at, area.bottom);
  }
  for (const [number, { sheet, region }] of inputs.entries()) {
    for (const [column, { top, bottom }] of region.spans) {
      for (let row = top; row <= Math.min(bottom, sheet.rows.length); row++) {
        const value = sheet.value(row, column);
        if (value !== null) engine.setValue({ sheet: number, row, column }, value);
      }
    }
  }
  for (const formula of formulas) engine.setFormula(formula, formula.text);
  engine.evaluate();
  for (const [sheet, { spans }] of regionsOf(sheets, formulas).entries()) {
    for (const [column, span] of spans) engine.showFully(sheet, { ...span, left: column, right: column });
  }
}

function store(sheet: Sheet, { row, column }: FormulaCell, value: Value) {
  const old = sheet.cell(row, column) ?? '';
  if (value !== null && value === sheet.value(row, column)) return;
  const cell = cellXml(cellName(row, column), styleOf(old), value, FORMULA.exec(old)?.[0]);
  const metadata = attributeOf(old, 'cm');
  sheet.put(row, column, metadata ? withAttribute(cell, 'cm', metadata) : cell);
}

/**
 * Stores the result of each formula that is new, or that reads what changed, for programs that do not calculate. One
 * that cannot be worked out here is left with no result, never with an old one. Returns what to tell the model.
 */
export function calculate(workbook: Workbook): string[] {
  const { sheets } = workbook;
  const all = formulasOf(workbook);
  if (all.length === 0) return [];
  workbook.recalculateOnOpening();
  const sheetOf = ({ sheet }: FormulaCell) => sheets[sheet] as Sheet;
  const nameOf = (formula: FormulaCell) => `${sheetOf(formula).name}!${cellName(formula.row, formula.column)}`;
  const isGiven = (formula: FormulaCell) => sheetOf(formula).givenFormulas.has(cellName(formula.row, formula.column));
  const refuse = (formula: FormulaCell, fault: string) => {
    const text = formulaOf(sheetOf(formula).cell(formula.row, formula.column));
    return new YabbyError('bad_request', `The formula in ${nameOf(formula)}, =${text}, ${fault}. Nothing was saved.`);
  };

  const blank = all.filter((formula) => sheetOf(formula).value(formula.row, formula.column) === null);
  const changed = sheets.map(({ written }) => written);
  for (const { sheet, row, column } of blank) changed[sheet]?.add(row, column);
  const affected = [...blank, ...dependants(all, changed)];
  if (affected.length === 0) return [];
  // SUBTOTAL leaves out other subtotals, which it can tell only while they are formulas.
  const isSubtotal = ({ functions }: FormulaCell) => functions.includes('SUBTOTAL');
  const stale = [...new Set([...affected, ...(affected.some(isSubtotal) ? all.filter(isSubtotal) : [])])];

  const engine = new Engine(sheets.map(({ name }) => name));
  const hidesRows = sheets.some(({ rows }) => rows.some(({ tag }) => / hidden="(1|true)"/.test(tag)));
  const isBeyond = (name: string) =>
    LOOKING_AROUND.test(name) || (workbook.countsFrom1904 && CALENDAR.test(name)) || (hidesRows && name === 'SUBTOTAL');
  const hard = stale.filter((formula) => {
    const unknown = formula.unknown ?? formula.functions.find((name) => !engine.knows(name) && !isBeyond(name));
    if (unknown && isGiven(formula))
      throw refuse(formula, `uses ${unknown}, which is no known function, sheet or name`);
    return unknown || formula.isIrregular || formula.functions.some(isBeyond);
  });
  const left = new Set([...hard, ...dependants(stale, regionsOf(sheets, hard))]);
  const cellsRead = (formula: FormulaCell) =>
    formula.reads.reduce(
      (sum, { sheet, area }) => sum + Math.max(1, Math.min(area.bottom, sheets[sheet]?.rows.length ?? 0) - area.top),
      0,
    );
  const isTooMuch =
    stale.length > MOST_CALCULATED || stale.reduce((sum, each) => sum + cellsRead(each), 0) > MOST_CELLS_READ;
  const easy = isTooMuch ? [] : stale.filter((formula) => !left.has(formula));
  evaluate(engine, sheets, easy);

  const results = new Map(easy.map((formula) => [formula, engine.result(formula)]));
  const faultOf = (formula: FormulaCell) =>
    FAULTS[engine.spills(formula) ? '#SPILL!' : errorIn(results.get(formula) ?? null)];
  const faulty = easy.filter(faultOf);
  // A new formula is not to blame for reading an old one that the engine cannot follow.
  const excused = new Set(
    dependants(
      faulty,
      regionsOf(
        sheets,
        faulty.filter((formula) => !isGiven(formula)),
      ),
    ),
  );
  const culprit = faulty.find(
    (formula) => isGiven(formula) && (!excused.has(formula) || faultOf(formula) === FAULTS['#CIRC!']),
  );
  if (culprit) throw refuse(culprit, faultOf(culprit) ?? '');
  const unimplemented = easy.filter((formula) => errorIn(results.get(formula) ?? null) === '#N/IMPL!');
  const doubtful = [...faulty, ...unimplemented];
  for (const formula of [...doubtful, ...dependants(easy, regionsOf(sheets, doubtful))]) results.delete(formula);
  for (const formula of stale) store(sheetOf(formula), formula, results.get(formula) ?? null);

  const failed = [...results].filter(([, value]) => errorIn(value));
  const open = stale.filter((formula) => !results.has(formula));
  const some = (names: string[], count: number) => names.join(', ') + (count > SHOWN ? ' and more' : '');
  return [
    failed.length > 0 &&
      `Errors in ${plural(failed.length, 'formula')}: ${some(
        failed.slice(0, SHOWN).map(([formula, value]) => `${nameOf(formula)} is ${errorIn(value)}`),
        failed.length,
      )}.`,
    open.length > 0 &&
      `${plural(open.length, 'formula')} could not be worked out here (${some(open.slice(0, SHOWN).map(nameOf), open.length)}). Excel and LibreOffice calculate on opening. Until the file is saved there, previews show no result.`,
  ].filter((note) => note !== false);
}
