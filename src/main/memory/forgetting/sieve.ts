export const longestFirst = (one: string, other: string) => other.length - one.length;

/** JSON leaves runs of letters as they are. The longest are the least likely to be there by chance. */
const cluesIn = (text: string) =>
  (text.toLowerCase().match(/[\p{L}\p{N}\p{So}]+/gu) ?? []).sort(longestFirst).slice(0, 4);

/** Gives a quick test of which items a lower-case text or JSON may quote. It never misses one, and keeps their order. */
export function sieveOf<Item>(items: readonly Item[], quotable: (item: Item) => string): (lower: string) => Item[] {
  const entries = items.map((item) => ({ item, clues: cluesIn(quotable(item)) }));
  const anyClue = new RegExp([...new Set(entries.map(({ clues }) => clues[0]))].join('|'));
  return (lower) =>
    anyClue.test(lower)
      ? entries.filter(({ clues }) => clues.every((clue) => lower.includes(clue))).map(({ item }) => item)
      : [];
}
