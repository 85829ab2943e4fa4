import { liesIn } from '../disk/tree.ts';
import { type Change, typeOf } from '../record/change.ts';
import type { Direction } from './judge.ts';

/**
 * The chosen changes, and those of the run that they cannot do without: what is inside a folder that comes or goes,
 * and for an undo the later changes to the same file, or for a redo the earlier ones.
 */
export function withRelated(changes: Change[], ids: Set<number>, direction: Direction): Change[] {
  const comesOrGoes = (change: Change) =>
    typeOf(change) === 'folder' && !change.from && !(change.before && change.after);
  const folders = new Set(
    changes.filter((change) => ids.has(change.id) && comesOrGoes(change)).map((change) => change.path),
  );
  const paths = new Set<string>();
  const chosen = (direction === 'undo' ? changes : changes.toReversed()).filter(({ id, path, from }) => {
    const related = paths.has(path) || (from !== null && paths.has(from));
    if (!ids.has(id) && !related && !liesIn(folders, path)) return false;
    paths.add(path).add(from ?? path);
    return true;
  });
  return direction === 'undo' ? chosen : chosen.reverse();
}
