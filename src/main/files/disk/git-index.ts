import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';

const INDEX = path.join(path.sep, '.git', 'index');
/** Offsets in an entry of versions 2 and 3, from gitformat-index. */
const ENTRY = { mode: 24, object: 40, flags: 60, name: 62 };
const EXTENDED = 0x4000;

/**
 * What a git index stages. `git status`, which editors run all the time, rewrites the times cached in the file, and
 * that must not count as an edit. Undefined for any other file, and for a form of index that this cannot read.
 */
export function stagedIn(file: string): string | undefined {
  if (!file.endsWith(INDEX)) return undefined;
  const bytes = readFileSync(file);
  if (bytes.length < 12 || bytes.toString('latin1', 0, 4) !== 'DIRC' || bytes.readUInt32BE(4) > 3) return undefined;
  const hash = createHash('sha256');
  for (let left = bytes.readUInt32BE(8), at = 12; left > 0; left--) {
    if (at + ENTRY.name > bytes.length) return undefined;
    const flags = bytes.readUInt16BE(at + ENTRY.flags);
    const name = at + ENTRY.name + (flags & EXTENDED ? 2 : 0);
    const end = bytes.indexOf(0, name);
    if (end - name !== (flags & 0xfff)) return undefined;
    hash.update(bytes.subarray(at + ENTRY.mode, at + ENTRY.mode + 4)).update(bytes.subarray(at + ENTRY.object, end));
    at += (end - at + 8) & ~7;
  }
  return hash.digest('base64');
}
