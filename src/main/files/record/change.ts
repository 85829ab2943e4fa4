import type { FileChange } from '../../../contract/changes.ts';
import { plural } from '../../../contract/plural.ts';
import type { Version } from '../disk/version.ts';

export interface Difference {
  path: string;
  /** A move has this, and only an `after`. */
  from: string | null;
  before: Version | null;
  after: Version | null;
}

/** A change that is `withdrawn` was taken back by Yabby itself. It is not listed, and no redo of the run brings it back. */
export type ChangeState = 'done' | 'undone' | 'withdrawn';

export interface Change extends Difference {
  id: number;
  command: string | null;
  state: ChangeState;
  held: string | null;
  heldBytes: number;
}

export const actionOf = ({ from, before, after }: Difference): FileChange['action'] =>
  from ? 'moved' : !before ? 'created' : after ? 'modified' : 'deleted';

export const typeOf = ({ before, after }: Difference) => ((after ?? before) as Version).type;

export const toFileChange = (change: Difference & Pick<Change, 'id' | 'command' | 'state'>): FileChange => ({
  id: change.id,
  action: actionOf(change),
  type: typeOf(change),
  path: change.path,
  from: change.from,
  via: change.command ? 'command' : 'tool',
  undone: change.state !== 'done',
});

/** Counts by "moved file", "created folder" and so on. */
export type Tally = Record<string, number>;

export function count(tally: Tally, change: Difference, by = 1): void {
  const key = `${actionOf(change)} ${typeOf(change)}`;
  tally[key] = (tally[key] ?? 0) + by;
}

const listed = (things: string[]) => [things.slice(0, -1).join(', '), things.at(-1)].filter(Boolean).join(' and ');

/** "Moved 214 files, created 9 folders". */
export function summarise(tally: Tally): string {
  const parts = ['moved', 'modified', 'created', 'deleted'].flatMap((action) => {
    const things = ['file', 'folder', 'link'].flatMap((type) => {
      const number = tally[`${action} ${type}`];
      return number ? plural(number, type) : [];
    });
    return things.length > 0 ? `${action === 'modified' ? 'changed' : action} ${listed(things)}` : [];
  });
  const summary = parts.join(', ') || 'no changes that can be undone';
  return summary.charAt(0).toUpperCase() + summary.slice(1);
}
