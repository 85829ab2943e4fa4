const SEPARATOR = /[\\/]/;

export const baseName = (path: string) => path.split(SEPARATOR).findLast(Boolean) ?? path;

/** Writes `~` for the home folder wherever a path in the text starts with it. */
export function withTildes(text: string, home = ''): string {
  if (home.length < 2) return text;
  return text.replaceAll(home, (whole, at: number) => {
    const [before, after] = [text.charAt(at - 1), text.charAt(at + home.length)];
    return /^[\s(“]?$/.test(before) && (after === '' || SEPARATOR.test(after)) ? '~' : whole;
  });
}

/** The deepest folder that holds all of these, with its closing separator. A table names it once. */
export function commonFolder(paths: string[]): string {
  const parent = (path: string) => path.replace(/(?<![^\\/])[^\\/]*[\\/]?$/, '');
  let folder = parent(paths[0] ?? '');
  for (const path of paths) {
    while (folder && (!path.startsWith(folder) || path === folder)) folder = parent(folder);
  }
  return folder;
}
