import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import path from 'node:path';
import { SKILL_LIMITS } from '../../contract/skills.ts';
import { interpreterFor } from '../tools/folders/interpreter.ts';

/** A file as it is recorded. Only small text files have a `text`. */
export interface Original {
  path: string;
  hash: string;
  text: string | null;
}

export interface Inspected extends Original {
  bytes: number;
  script: boolean;
  /** The program that runs it, for one in `scripts/`. */
  runsWith?: string;
}

export function inspect(file: string, mode: number, content: Buffer): Inspected {
  const isText = content.length <= SKILL_LIMITS.textKib * 1024 && isUtf8(content) && !content.includes(0);
  const [program] = interpreterFor(file, content);
  // Files from Windows and memory sticks can all be run, going by their modes.
  const compiled = !isText && (mode & 0o100 ? !path.extname(file) : /\.(exe|dll|so|dylib|jar|wasm)$/i.test(file));
  return {
    path: file,
    hash: hash('sha256', content),
    text: isText ? content.toString() : null,
    bytes: content.length,
    script: program !== undefined || compiled || /\.(ps1|bat|cmd|applescript)$/i.test(file),
    runsWith: file.startsWith('scripts/') && program ? path.basename(program) : undefined,
  };
}
