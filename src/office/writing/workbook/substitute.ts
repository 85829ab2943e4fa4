import { decodeXML } from 'entities';
import { substituteIn } from '../edit-text.ts';
import { type Match, type Substitutions, withMatches } from '../substitutions.ts';
import { escaped } from '../xml.ts';
import { formulaOf, PHONETIC, spelled, stringIn, TEXT } from './cell.ts';
import { changeFormulas } from './formula-places.ts';
import { cellName } from './references.ts';
import { setCells } from './set-cell.ts';
import type { Sheet } from './sheet.ts';
import type { CellInput } from './values.ts';
import type { Workbook } from './workbook.ts';

const MARGIN_TEXT = /(<(?:odd|even|first)(?:Header|Footer)(?: [^<>]*)?>)([^<]+)/g;
/** In a page's header, & starts a code for a place, a font or the page's number. */
const MARGIN_CODE = /(&(?:"[^"]*"|\d+|K[\w+-]{6}|.))/;

function inRuns(runs: string, matches: Match[]): string {
  const bare = runs.replace(PHONETIC, '');
  const texts = withMatches(
    Array.from(bare.matchAll(TEXT), ([piece]) => stringIn(piece)),
    matches,
  );
  return bare.replace(TEXT, () => `<t xml:space="preserve">${spelled(texts.shift() ?? '')}</t>`);
}

/** A cell that is one placeholder takes the value whole, so that a number stays a number. */
function inCells(workbook: Workbook, sheet: Sheet, substitutions: Substitutions) {
  const cells: [string, CellInput][] = [];
  const formatted: { row: number; column: number; runs: string }[] = [];
  sheet.eachCell((cell, row, column) => {
    const text = sheet.value(row, column);
    const matches = typeof text === 'string' && formulaOf(cell) === undefined ? substitutions.matchesIn(text) : [];
    if (typeof text !== 'string' || !matches[0]) return;
    const isWhole = matches[0].start === 0 && matches[0].end === text.length;
    cells.push([cellName(row, column), isWhole ? matches[0].value : withMatches([text], matches).join('')]);
    const runs = workbook.strings.runsIn(cell);
    if (runs) formatted.push({ row, column, runs: inRuns(runs, matches) });
  });
  setCells(workbook, sheet, cells);
  for (const { row, column, runs } of formatted) {
    if (typeof sheet.value(row, column) === 'string') sheet.writeRuns(row, column, runs);
  }
}

/** Fills placeholders and replaces text in cells, page headers, text boxes and the titles of charts. */
export function substitute(workbook: Workbook, sheets: Sheet[], substitutions: Substitutions): string[] {
  const { archive } = workbook;
  for (const sheet of sheets) {
    inCells(workbook, sheet, substitutions);
    sheet.frame = sheet.frame.replace(MARGIN_TEXT, (all, tag, text) => {
      const pieces = decodeXML(text).split(MARGIN_CODE);
      const changed = pieces.map((piece, place) =>
        place % 2 ? piece : withMatches([piece], substitutions.matchesIn(piece)).join('').replaceAll('&', '&&'),
      );
      return changed.join('') === pieces.join('') ? all : tag + escaped(changed.join(''));
    });
    substituteIn(
      archive,
      archive.related(sheet.part, 'drawing').map(({ part }) => part),
      substitutions,
    );
  }
  const renamed: { sheet: Sheet; row: number; column: number }[] = [];
  // SUMIF(A:A,"North",B:B) would find nothing once the cells have another name for North.
  changeFormulas(workbook, ({ kind, text }, { sheet, row, column }) => {
    const fresh = kind === 'text' ? substitutions.replacementOf(text.slice(1, -1).replaceAll('""', '"')) : undefined;
    if (fresh === undefined || !sheet) return undefined;
    if (!sheets.includes(sheet)) {
      workbook.remarks.add(
        `Formulas in "${sheet.name}" still name ${text}. Leave "sheet" out to replace it there too.`,
      );
      return undefined;
    }
    if (row && column) renamed.push({ sheet, row, column });
    workbook.remarks.add(`${text} was replaced in formulas too.`);
    return `"${fresh.replaceAll('"', '""')}"`;
  });
  // With no result, they are worked out again.
  for (const { sheet, row, column } of renamed) {
    sheet.put(row, column, sheet.cell(row, column)?.replace(/<v[ >].*<\/v>/s, '') ?? '');
  }
  return substitutions.report();
}
