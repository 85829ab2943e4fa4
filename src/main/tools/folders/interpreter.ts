import { existsSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import path from 'node:path';
import { isInside } from '../../system/inside.ts';

const FIRST_LINE_BYTES = 256;
const PYTHON = process.platform === 'win32' ? 'python' : 'python3';

const BY_ENDING: Record<string, string> = {
  '.py': PYTHON,
  '.js': 'node',
  '.mjs': 'node',
  '.cjs': 'node',
  '.ts': 'node',
  '.sh': 'bash',
  '.rb': 'ruby',
  '.pl': 'perl',
};

/** What a script's `#!` line or its ending names. Nothing, for a compiled program. */
export function interpreterFor(script: string, content: Buffer): string[] {
  const line = /^\uFEFF?#!\s*(?:\S*\/env\s+(?:-S\s+)?)?([^\r\n\0]+)/.exec(
    content.toString('utf8', 0, FIRST_LINE_BYTES),
  )?.[1];
  return (line ?? BY_ENDING[path.extname(script).toLowerCase()])?.trim().split(/\s+/) ?? [];
}

async function interpreterOf(script: string): Promise<string[]> {
  const file = await open(script);
  const { buffer } = await file.read({ buffer: Buffer.alloc(FIRST_LINE_BYTES) }).finally(() => file.close());
  return interpreterFor(script, buffer);
}

/** A command as it can be started. A script needs no execute bit, which archives and downloads often lose. */
export async function startable([first = '', ...rest]: string[], folder: string): Promise<string[]> {
  const own = path.resolve(folder, first);
  const isOwn = isInside(folder, own) && existsSync(own) && statSync(own).isFile();
  const [program = '', ...before] = isOwn ? [...(await interpreterOf(own)), own] : [first];
  // Most systems have Python under only one of its two names.
  return [/^python3?$/.test(program) ? PYTHON : program, ...before, ...rest];
}
