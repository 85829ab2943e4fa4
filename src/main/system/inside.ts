import path from 'node:path';

const comparable = (location: string) => (process.platform === 'win32' ? location.toLowerCase() : location);

/** Whether `target` is `folder` or lies beneath it. Both must be absolute and normalised. */
export function isInside(folder: string, target: string): boolean {
  const [outer, inner] = [comparable(folder), comparable(target)];
  return inner === outer || inner.startsWith(outer.endsWith(path.sep) ? outer : outer + path.sep);
}

export const overlaps = (one: string, other: string) => isInside(one, other) || isInside(other, one);

/** Without those that lie inside another. */
export const outermost = (folders: string[]) =>
  [...new Set(folders)].filter((folder) => !folders.some((other) => other !== folder && isInside(other, folder)));
