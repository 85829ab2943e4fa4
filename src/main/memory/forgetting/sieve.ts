export const longestFirst = (one: string, other: string) => other.length - one.length;

const KEY_CHARS = 3;
const KEYS = 0x10000;

/** JSON leaves runs of letters as they are. The longest are the least likely to be there by chance. */
const cluesIn = (text: string) =>
  (text.toLowerCase().match(/[\p{L}\p{N}\p{So}]+/gu) ?? []).sort(longestFirst).slice(0, 4);

const keyAt = (text: string, at: number) =>
  ((text.charCodeAt(at) * 41 + text.charCodeAt(at + 1)) * 41 + text.charCodeAt(at + 2)) % KEYS;

/**
 * Gives a quick test of which items a lower-case text or JSON may quote. It never misses one, and keeps their order.
 * Each item is filed under three of its letters, so that a text is compared with few of them however many there are.
 */
export function sieveOf<Item>(items: readonly Item[], quotable: (item: Item) => string): (lower: string) => Item[] {
  const clues = items.map((item) => cluesIn(quotable(item)));
  const filed: (number[] | undefined)[] = new Array(KEYS).fill(undefined);
  const unfiled: number[] = [];
  for (const [index, its] of clues.entries()) {
    let emptiest: number | undefined;
    for (const clue of its) {
      for (let at = 0; at + KEY_CHARS <= clue.length; at++) {
        const key = keyAt(clue, at);
        if (emptiest === undefined || (filed[key]?.length ?? 0) < (filed[emptiest]?.length ?? 0)) emptiest = key;
      }
    }
    if (emptiest === undefined) unfiled.push(index);
    else filed[emptiest] = [...(filed[emptiest] ?? []), index];
  }
  return (lower) => {
    const drawers = new Set([unfiled]);
    for (let at = 0; at + KEY_CHARS <= lower.length; at++) {
      const drawer = filed[keyAt(lower, at)];
      if (drawer) drawers.add(drawer);
    }
    const found: number[] = [];
    for (const drawer of drawers) {
      for (const index of drawer) if (clues[index]?.every((clue) => lower.includes(clue))) found.push(index);
    }
    return found.sort((one, other) => one - other).map((index) => items[index] as Item);
  };
}
