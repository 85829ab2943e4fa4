import path from 'node:path';
import { scan } from '../commands/scan.ts';
import { inspect } from '../disk/version.ts';
import type { Change } from '../record/change.ts';
import { type Direction, matches, sidesOf } from './judge.ts';

const GIT = `${path.sep}.git${path.sep}`;

/** The `.git` folder that a path is in. */
export function repositoryOf(location: string): string | undefined {
  const at = location.indexOf(GIT);
  return at < 0 ? undefined : location.slice(0, at + GIT.length - 1);
}

/**
 * Whether git has been used since these changes, which are given in the order of reversal. A later commit, tag or
 * `git add` builds on their objects, so undoing the files that happen to be untouched would corrupt the repository.
 */
export function hasMovedOn({
  repository,
  changes,
  direction,
}: {
  repository: string;
  changes: Change[];
  direction: Direction;
}) {
  const objects = path.join(repository, 'objects', path.sep);
  const seen = new Set<string | null>();
  for (const change of changes) {
    const first = !seen.has(change.path);
    seen.add(change.path).add(change.from);
    if (!first || change.from || change.path.startsWith(objects)) continue;
    const { expected, wanted } = sidesOf(change, direction);
    const now = inspect(change.path);
    if (now?.type === 'file' && !matches(change.path, now, expected) && !matches(change.path, now, wanted)) return true;
  }
  const addedObjects = changes.some(({ path, before, from }) => path.startsWith(objects) && !before && !from);
  if (direction === 'redo' || !addedObjects) return false;
  const newest = changes.reduce((time, { after }) => Math.max(time, after?.modified ?? 0), 0);
  return ['refs', 'packed-refs', 'logs']
    .flatMap((name) => [...scan(path.join(repository, name), []).entries])
    .some(([file, entry]) => entry.type === 'file' && entry.modified > newest && !seen.has(file));
}
