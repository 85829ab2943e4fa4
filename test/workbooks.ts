import assert from 'node:assert/strict';
import * as XLSX from '@e965/xlsx';
import { editWorkbook, workbookEdits } from '../src/office/writing/workbook/edit.ts';
import { RELATIONS, SCHEMAS } from '../src/office/writing/xml.ts';
import { editing, partsOf, zipped } from './written-files.ts';

export const edit = editing('workbook', workbookEdits, editWorkbook, 'book.xlsx');
export const SHEET = 'xl/worksheets/sheet1.xml';
export const formula = (f, v) => ({ t: 'n', f, v });
export const money = (v) => ({ t: 'n', v, z: '$0.00' });

/** Made by another program. `change` gets the parts, to add what only Excel writes. */
export function book(sheets, change = () => {}, Workbook = {}, bookType = 'xlsx') {
  const Sheets = Object.fromEntries(
    Object.entries(sheets).map(([name, rows]) => [name, XLSX.utils.aoa_to_sheet(rows)]),
  );
  const bytes = XLSX.write({ SheetNames: Object.keys(sheets), Sheets, Workbook }, { type: 'buffer', bookType });
  if (bookType !== 'xlsx') return bytes;
  const parts = partsOf(bytes);
  change(parts, (name, from, to) => {
    assert.ok(parts[name].includes(from), from);
    parts[name] = parts[name].replace(from, () => to);
  });
  return zipped(parts);
}

export function attach(parts, from, kind, name, xml) {
  const list = from.replace(/[^/]*$/, '_rels/$&.rels');
  parts[list] ??= `<Relationships xmlns="${SCHEMAS}/package/2006/relationships"></Relationships>`;
  parts[list] = parts[list].replace(
    '</Rel',
    `<Relationship Id="${kind}" Type="${RELATIONS}/${kind}" Target="/${name}"/></Rel`,
  );
  parts['[Content_Types].xml'] = parts['[Content_Types].xml'].replace(
    '</Types',
    `<Override PartName="/${name}" ContentType="a/b"/></Types`,
  );
  parts[name] = xml;
}
