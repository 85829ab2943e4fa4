import { decodeXML } from 'entities';
import { escaped } from '../xml.ts';
import { attributeOf } from './cell.ts';
import type { List } from './list.ts';
import { areaOf, LAST_ROW, rewritten, sheetNameIn, tokensOf } from './references.ts';
import type { Workbook } from './workbook.ts';

const FORMULAS =
  /(<((?:\w+:)?(?:f|formula[12]?|definedName|sqref|calculatedColumnFormula|totalsRowFormula))(?: [^>]*)?(?<!\/)>)([^<]+)/g;
const AREA_ATTRIBUTES = /(?<= (?:ref|sqref)=")[^"]+/g;

/**
 * Makes room for rows at the end of a list. What is beneath moves down, as when rows are inserted in Excel, and every
 * range that ended with the list's last row, in formulas, names, charts, filters and rules, takes the new rows in.
 */
export function makeRoom(workbook: Workbook, list: List, count: number): void {
  const { archive } = workbook;
  const { sheet, header, last, left, right } = list;
  const moves = sheet.rows.some(
    (_, row) => row > last && sheet.rows[row]?.cells.some((_cell, column) => sheet.isFilled(row, column)),
  );

  function moved(reference: string, mayGrow: boolean): string {
    const area = areaOf(reference);
    const isWhole = area.bottom === last && area.top <= header + 1 && area.left <= right && area.right >= left;
    let end = 0;
    return reference.replace(/(\$?)(\d+)/g, (_, fixed, digits) => {
      const row = Number(digits);
      const grows = ++end === 2 && isWhole && (mayGrow || fixed);
      return fixed + (grows || (moves && row > last) ? Math.min(LAST_ROW, row + count) : row);
    });
  }

  const inFormulas = (xml: string, isOwn: boolean, mayGrow = true) =>
    xml.replace(FORMULAS, (all, tag, _, text) => {
      const before = decodeXML(text);
      const after = rewritten(tokensOf(before), (token) => {
        const isHere = token.prefix ? sheetNameIn(token).toLowerCase() === sheet.name.toLowerCase() : isOwn;
        return token.kind === 'area' && isHere ? moved(token.text, mayGrow) : undefined;
      });
      return after === before ? all : tag + escaped(after);
    });
  const inAttributes = (xml: string, mayGrow = true) =>
    xml.replace(AREA_ATTRIBUTES, (areas) => areas.replace(/\S+/g, (area) => moved(area, mayGrow)));

  for (const each of workbook.sheets) {
    const isOwn = each === sheet;
    each.frame = inFormulas(each.frame, isOwn);
    each.eachCell((cell, row, column) => {
      if (!cell.includes('<f')) return;
      // A running total in the last row, SUM(B$2:B9), ends there on purpose.
      const isInList = isOwn && row > header && row <= last && column >= left && column <= right;
      const changed = inFormulas(isOwn ? inAttributes(cell, false) : cell, isOwn, !isInList);
      each.put(row, column, changed);
    });
  }
  sheet.frame = sheet.frame.replace(/<[^>]*>/g, (tag) => inAttributes(tag, !/^<(mergeCell|hyperlink) /.test(tag)));
  workbook.xml = inFormulas(workbook.xml, false);
  for (const part of archive.names) {
    if (/\/charts\/chart[^/]*\.xml$/.test(part)) archive.change(part, (xml) => inFormulas(xml, false));
    if (!/pivotCacheDefinition[^/]*\.xml$/.test(part)) continue;
    archive.change(part, (xml) =>
      xml.replace(/<worksheetSource [^>]*>/, (source) =>
        decodeXML(attributeOf(source, 'sheet') ?? '') === sheet.name ? inAttributes(source) : source,
      ),
    );
  }
  const shifted = (_: string, tag: string, row: string) => tag + (Number(row) >= last ? Number(row) + count : row);
  for (const { kind, part } of archive.related(sheet.part)) {
    if (kind === 'table') workbook.change(part, (xml) => inAttributes(xml));
    if (!moves) continue;
    if (/^(comments|threadedComment|pivotTable)$/.test(kind)) archive.change(part, (xml) => inAttributes(xml, false));
    if (kind === 'vmlDrawing') archive.change(part, (xml) => xml.replace(/(:Row>)(\d+)/g, shifted));
    if (kind !== 'drawing') continue;
    // A picture or a chart moves whole if it starts beneath the list, and otherwise keeps its size.
    archive.change(part, (xml) =>
      xml.replace(/<((?:\w+:)?(?:one|two)CellAnchor)\b.*?<\/\1>/gs, (anchor) =>
        Number(/row>(\d+)/.exec(anchor)?.[1]) >= last ? anchor.replace(/(row>)(\d+)/g, shifted) : anchor,
      ),
    );
  }
  if (moves) sheet.moveDown(last + 1, count);
}
