import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import * as XLSX from '@e965/xlsx';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { editor } from '../src/office/writing/editor.ts';
import { elementsOf } from '../src/office/writing/xml.ts';
import { temporaryFolder } from './temporary.ts';

/** The text of each part of an Office file. */
export const partsOf = (bytes) =>
  Object.fromEntries(Object.entries(unzipSync(bytes)).map(([name, content]) => [name, strFromU8(content)]));

export const zipped = (parts) =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)])));

export const changedParts = (before, after) => {
  const [one, other] = [partsOf(before), partsOf(after)];
  return Object.keys({ ...one, ...other })
    .filter((name) => one[name] !== other[name])
    .sort();
};

/** As SheetJS reads it, which shares no code with the writer. */
export const sheetsOf = (bytes) => XLSX.read(bytes, { cellNF: true, sheetStubs: true }).Sheets;

/** What Office checks first: every character is allowed, every part has a type, and every link leads to a part. */
export function assertSound(bytes) {
  const parts = partsOf(bytes);
  for (const [name, xml] of Object.entries(parts).filter(([name]) => /\.(xml|rels)$/.test(name))) {
    assert.doesNotMatch(xml, /[^\t\n\r -\uFFFC\u{10000}-\u{10FFFF}]|&(?!(amp|lt|gt|quot|apos|#\w+);)/u, name);
    const elements = elementsOf(xml);
    for (const { name: tag, start, end } of elements)
      assert.ok(xml.endsWith('/>', end) || xml.endsWith(`</${tag}>`, end), `${name} at ${start}`);
    for (const {
      attributes: { Target, TargetMode, PartName },
    } of elements) {
      const target = PartName ?? (Target && !TargetMode && path.posix.resolve('/', name, '../..', Target));
      if (target) assert.ok(target.slice(1) in parts, `${name} names ${target}`);
    }
    if (/^(xl|word|ppt)\/.*xml$/.test(name)) assert.ok(parts['[Content_Types].xml'].includes(`"/${name}"`), name);
  }
}

/** Runs an editing tool's work in this process, on a file of that name. */
export const editing =
  (kind, schema, edit, usualName) =>
  async (bytes, edits, name = usualName) => {
    const folder = temporaryFolder({ [name]: bytes });
    const read = (file) => readFileSync(path.join(folder, file));
    const save_as = edits.save_as && path.join(folder, edits.save_as);
    const result = await editor(kind, schema, edit)({ ...edits, path: path.join(folder, name), save_as });
    return { ...result, read, bytes: read(name) };
  };
