import { existsSync } from 'node:fs';
import path from 'node:path';

export const findProgram = (name) =>
  process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, name))
    .find(existsSync);

/** Test options that skip, by name, when a system program is missing. Under CI that is a failure. */
export function needs(...programs) {
  const missing = programs.filter((name) => !findProgram(name)).join(', ');
  if (missing && process.env.CI === 'true') throw new Error(`CI must install ${missing}`);
  return { skip: missing ? `needs ${missing}` : false };
}

export const needsSandbox = () => (process.platform === 'linux' ? needs('bwrap', 'socat') : needs('sandbox-exec'));
