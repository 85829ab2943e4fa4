import path from 'node:path';

/** Makes a path as people write it absolute: `~` is the home folder, and a relative path starts at `from`. */
export const absolutePath = (written: string, from: string, home: string) =>
  /^~($|[/\\])/.test(written) ? path.resolve(home, `.${written.slice(1)}`) : path.resolve(from, written);
