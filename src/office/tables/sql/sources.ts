import path from 'node:path';
import { inspect } from '../../reading/inspect.ts';
import type { ReadOptions } from '../columns.ts';
import { type Grid, openGrids } from '../grid.ts';
import { identifier, type Workspace } from './workspace.ts';

/** A sheet or a CSV file, which is read only if it is needed, or a table in a SQLite file. */
export type Source = { name: string; grid: Grid } | { name: string; file: string; database: string; table: string };

export const plainName = (name: string) =>
  name
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '_')
    .replace(/^_|_$/g, '')
    .replace(/^(?=\d|sqlite_|$)/, 't_');

/** Quotes a name only where SQL needs that. */
export function written({ sql }: Workspace, name: string): string {
  if (!/^[\p{L}_][\p{L}\p{N}_]*$/u.test(name)) return identifier(name);
  try {
    sql.prepare(`SELECT 1 AS ${name} ORDER BY ${name}`);
    return name;
  } catch {
    return identifier(name);
  }
}

/** A table is named after its file, and after its sheet too where the file has several. */
export async function sourcesIn(files: string[], workspace: Workspace, options: ReadOptions): Promise<Source[]> {
  const taken = new Set(['main', 'temp']);
  const free = (wanted: string) => {
    let name = plainName(wanted);
    for (let nth = 2; taken.has(name); nth++) name = `${plainName(wanted)}_${nth}`;
    taken.add(name);
    return name;
  };
  const sources: Source[] = [];
  for (const file of new Set(files)) {
    const stem = path.parse(file).name;
    const { format, head } = await inspect(file);
    if (format === 'sqlite') {
      const database = free(stem);
      for (const table of workspace.attach(file, head, database))
        sources.push({ name: `${written(workspace, database)}.${written(workspace, table)}`, file, database, table });
      continue;
    }
    const grids = (await openGrids(file, options.encoding)).filter(({ height }) => height !== 0);
    for (const grid of grids) sources.push({ name: free(grids.length > 1 ? `${stem} ${grid.sheet}` : stem), grid });
  }
  return sources;
}
