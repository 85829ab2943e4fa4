import type { Effect } from '../permissions/effects.ts';
import { overlaps } from '../system/inside.ts';

/** Past this many pairs of paths, waiting is quicker than comparing. */
const MOST_PAIRS = 10_000;

const reachesAnything = (effect: Effect) => effect.kind === 'mcp' || (effect.kind === 'command' && effect.outside);
const has = (effects: readonly Effect[], kind: Effect['kind']) => effects.some((effect) => effect.kind === kind);

/** Whether the order of two calls could matter. */
export function conflict(one: readonly Effect[], other: readonly Effect[]): boolean {
  if (one.length * other.length > MOST_PAIRS || one.some(reachesAnything) || other.some(reachesAnything)) return true;
  if (has(one, 'setting') || has(other, 'setting') || (has(one, 'memory') && has(other, 'memory'))) return true;
  if (one.some((a) => a.kind === 'uses' && other.some((b) => b.kind === 'uses' && a.what === b.what))) return true;
  return one.some((a) =>
    other.some((b) => 'path' in a && 'path' in b && [a.kind, b.kind].includes('change') && overlaps(a.path, b.path)),
  );
}
