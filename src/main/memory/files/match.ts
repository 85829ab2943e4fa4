import type { Memory } from '../../../contract/memory.ts';
import type { Place } from '../rows.ts';
import { gistOf } from '../text.ts';
import { shelfKey } from './layout.ts';

/** Past this many pairs, edited lines count as removed and added. */
const MOST_PAIRS = 250_000;
const ALIKE = 0.4;

export interface Line {
  place: Place;
  text: string;
  /** What this line's file said of each memory when it was last seen. */
  before: ReadonlyMap<number, string>;
}

export type Match =
  | { kind: 'new' }
  /** The line is there twice. */
  | { kind: 'repeat' }
  /** `edited` is false if only Yabby has changed the text since, or nobody has. */
  | { kind: 'known'; memory: Memory; edited: boolean };

function pairsIn(text: string): Set<string> {
  const letters = [...text.toLowerCase()];
  return new Set(letters.slice(1).map((letter, at) => letters[at] + letter));
}

const likeness = (one: Set<string>, other: Set<string>) =>
  (2 * [...one].filter((pair) => other.has(pair)).length) / (one.size + other.size);

/** Says which memory each line is, by comparing three states: the files now, what they `listed` before, and memory now. */
export function matchLines<Each extends Line>(
  lines: readonly Each[],
  memories: readonly Memory[],
  listed: ReadonlyMap<number, string>,
) {
  const matches = new Map<Each, Match>();
  const unclaimed = new Map(memories.map((memory) => [memory.id, memory]));
  const gists = new Map(lines.map((line) => [line, gistOf(line.text)]));
  const claim = (line: Each, memory: Memory) => {
    const said = listed.get(memory.id);
    unclaimed.delete(memory.id);
    matches.set(line, {
      kind: 'known',
      memory,
      edited: said !== undefined && said !== line.text && memory.text !== line.text,
    });
  };

  const seen = new Set<string>();
  for (const line of lines) {
    const key = shelfKey(line.place) + line.place.section + gists.get(line);
    if (seen.has(key)) matches.set(line, { kind: 'repeat' });
    seen.add(key);
  }

  const wordings = memories.flatMap((memory) =>
    [...new Set([memory.text, listed.get(memory.id) ?? memory.text])].map((text) => ({ memory, gist: gistOf(text) })),
  );
  const byGist = Map.groupBy(wordings, ({ gist }) => gist);
  const shelved = (line: Each, memory: Memory) => shelfKey(memory) === shelfKey(line.place);
  const undated = (line: Each, memory: Memory) => !memory.day && !line.place.day && memory.agent === line.place.agent;
  // From the surest to the least: the same spot, this file, another of these files, anywhere for the same readers.
  const tests: ((line: Each, memory: Memory) => boolean)[] = [
    (line, memory) => shelved(line, memory) && memory.section === line.place.section,
    (line, memory) => line.before.has(memory.id),
    (_, memory) => listed.has(memory.id),
    (line, memory) => (shelved(line, memory) || undated(line, memory)) && (!memory.section || !line.place.section),
  ];
  for (const test of tests) {
    for (const line of lines) {
      const same = matches.has(line) ? [] : (byGist.get(gists.get(line) ?? '') ?? []);
      const found = same.find(({ memory }) => unclaimed.has(memory.id) && test(line, memory));
      if (found) claim(line, found.memory);
    }
  }

  for (const [before, left] of Map.groupBy(
    lines.filter((line) => !matches.has(line)),
    (line) => line.before,
  )) {
    const missing = [...before].flatMap(([id, text]) => (unclaimed.has(id) ? { id, pairs: pairsIn(text) } : []));
    if (missing.length === 0 || missing.length * left.length > MOST_PAIRS) continue;
    const candidates = left.flatMap((line) => {
      const pairs = pairsIn(line.text);
      return missing
        .map(({ id, pairs: earlier }) => ({ line, id, score: likeness(pairs, earlier) }))
        .filter(({ score }) => score >= ALIKE);
    });
    for (const { line, id } of candidates.sort((one, other) => other.score - one.score)) {
      const memory = unclaimed.get(id);
      if (memory && !matches.has(line)) claim(line, memory);
    }
  }
  return { matchOf: (line: Each): Match => matches.get(line) ?? { kind: 'new' }, unclaimed };
}
