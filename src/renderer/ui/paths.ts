const SEPARATOR = /[\\/]/;

export const baseName = (path: string) => path.split(SEPARATOR).findLast(Boolean) ?? path;

export function withTilde(path: string, home: string): string {
  const rest = path.slice(home.length);
  return path.startsWith(home) && (rest === '' || SEPARATOR.test(rest.charAt(0))) ? `~${rest}` : path;
}

/** The deepest folder that holds all of these, with its closing separator. A table names it once. */
export function commonFolder(paths: string[]): string {
  const parent = (path: string) => path.replace(/[^\\/]*[\\/]?$/, '');
  let folder = parent(paths[0] ?? '');
  for (const path of paths) {
    while (folder && (!path.startsWith(folder) || path === folder)) folder = parent(folder);
  }
  return folder;
}
