export const longestFirst = (one: string, other: string) => other.length - one.length;

const KEY_CHARS = 3;
const KEYS = 0x10000;
/** Searching a text for so few items is quicker than reading its keys. */
const FEW = 8;

/** JSON leaves runs of letters as they are. The longest are the least likely to be there by chance. */
const cluesIn = (text: string) =>
  (text.toLowerCase().match(/[\p{L}\p{N}\p{So}]+/gu) ?? []).sort(longestFirst).slice(0, 12);

const keyAt = (text: string, at: number) =>
  ((text.charCodeAt(at) * 41 + text.charCodeAt(at + 1)) * 41 + text.charCodeAt(at + 2)) % KEYS;

function keysIn(clues: string[]): number[] {
  const keys: number[] = [];
  for (const clue of clues) for (let at = 0; at + KEY_CHARS <= clue.length; at++) keys.push(keyAt(clue, at));
  return keys;
}

/**
 * Gives a quick test of which items a lower-case text or JSON may quote. It never misses one, and keeps their order.
 * Each item is filed under three of its letters, and a text is searched only for those whose keys it has.
 */
export function sieveOf<Item>(items: readonly Item[], quotable: (item: Item) => string): (lower: string) => Item[] {
  const clues = items.map((item) => cluesIn(quotable(item)));
  const isIn = (lower: string, index: number) => clues[index]?.every((clue) => lower.includes(clue));
  if (items.length <= FEW) return (lower) => items.filter((_, index) => isIn(lower, index));

  const keys = clues.map((its) => keysIn(its.slice(0, 4)));
  const uses = new Uint32Array(KEYS);
  for (const its of keys) for (const key of its) uses[key] = (uses[key] as number) + 1;
  const filed: (number[] | undefined)[] = new Array(KEYS).fill(undefined);
  const unfiled: number[] = [];
  for (const [index, its] of keys.entries()) {
    const [rarest] = its.sort((one, other) => (uses[one] as number) - (uses[other] as number));
    if (rarest === undefined) unfiled.push(index);
    else filed[rarest] = [...(filed[rarest] ?? []), index];
  }

  /** For each key, the number of the last text that had it. */
  const lastIn = new Uint32Array(KEYS);
  let number = 0;
  const isPresent = (key: number) => lastIn[key] === number;
  return (lower) => {
    number++;
    const drawers = [unfiled];
    for (let at = 0; at + KEY_CHARS <= lower.length; at++) {
      const key = keyAt(lower, at);
      const drawer = filed[key];
      if (drawer && !isPresent(key)) drawers.push(drawer);
      lastIn[key] = number;
    }
    const found: number[] = [];
    for (const drawer of drawers) {
      for (const index of drawer) if (keys[index]?.every(isPresent) && isIn(lower, index)) found.push(index);
    }
    return found.sort((one, other) => one - other).map((index) => items[index] as Item);
  };
}
