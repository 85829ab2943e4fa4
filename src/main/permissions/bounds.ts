import { isInside } from '../system/inside.ts';
import type { Effect } from './effects.ts';
import type { Situation } from './policy.ts';

/** What no approval can lift. */
export interface Bounds {
  /** The group, if people other than the owner read the conversation. */
  circle: string | null;
  /** Null when any folder may be asked for. */
  folders: readonly string[] | null;
}

/** Whatever is not listed here, a kind that is added later too, is closed to a group. */
const OPEN_TO_GUESTS: Effect['kind'][] = ['read', 'change', 'bulk', 'fetch', 'search', 'memory', 'schedule', 'service'];

/** Why an effect is out of bounds, if it is. A group is told no path, since even a name is the owner's. */
export function outOfBounds(effect: Effect, { bounds, scratchFolder, sandboxWorks }: Situation): string | undefined {
  if (!bounds?.folders) return undefined;
  const { circle, folders } = bounds;
  const outside =
    (effect.kind === 'read' || effect.kind === 'change') &&
    ![scratchFolder, ...folders].some((folder) => isInside(folder, effect.path));
  const unconfined =
    (effect.kind === 'command' && (effect.outside || !sandboxWorks)) ||
    (effect.kind === 'program' && !effect.sandboxed);
  if (circle !== null) {
    if (effect.kind === 'send' && effect.to.every((to) => to === circle)) return undefined;
    if (outside) return 'a group reaches only the files in its own folder.';
    return unconfined || !OPEN_TO_GUESTS.includes(effect.kind) ? 'this cannot be done from a group.' : undefined;
  }
  if (outside) return `this agent is kept to ${[...folders, 'its scratch folder'].join(', ')}.`;
  return unconfined ? 'this agent is kept to its folders, so it can run nothing outside the sandbox.' : undefined;
}
