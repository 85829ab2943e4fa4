import { z } from 'zod';
import { YabbyError } from '../../contract/errors.ts';
import { plural } from '../../contract/plural.ts';

const value = z.union([z.string(), z.number()]);
const record = z.record(z.string(), value);

export const substitutionsInput = {
  fill: z.record(z.string(), z.union([value, z.array(record).max(5000)])).default({}),
  replace: z.array(z.strictObject({ find: z.string().min(1), with: z.string() })).default([]),
};

type Input = z.infer<z.ZodObject<typeof substitutionsInput>>;
type Value = z.infer<typeof value>;

export interface Match {
  start: number;
  end: number;
  value: Value;
}

const PLACEHOLDER = /\{\{([^{}]+)\}\}/g;
export const keyOf = (name: string) =>
  name
    .replace(/^\{\{|\}\}$/g, '')
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, ' ');

/** Word turns quotes and spaces into their typographic forms, which nobody types when searching. */
const loosely = (text: string) =>
  text
    .replace(/[.*+?^${}()|[\]\\]/g, '\\$&')
    .replace(/['‘’]/g, "['‘’]")
    .replace(/["“”]/g, '["“”]')
    .replace(/[ \u00A0]/g, '[ \u00A0]');

/** The {{placeholders}} to fill and the texts to replace. What is put in is never searched again. */
export class Substitutions {
  /** Each has a table's row repeated for its items, in which {{name.field}} stands for an item's field. */
  readonly lists = new Map<string, Record<string, Value>[]>();
  readonly #values = new Map<string, Value>();
  readonly #replacements: { find: string; with: string; pattern: RegExp; count: number }[];
  readonly #filled = new Set<string>();
  readonly #unfilled = new Set<string>();

  constructor({ fill, replace }: Input) {
    for (const [name, given] of Object.entries(fill)) {
      if (Array.isArray(given)) this.lists.set(keyOf(name), given);
      else this.#values.set(keyOf(name), given);
    }
    this.#replacements = replace.map((each) => ({ ...each, pattern: new RegExp(loosely(each.find), 'g'), count: 0 }));
  }

  get isEmpty(): boolean {
    return this.#values.size + this.lists.size + this.#replacements.length === 0;
  }

  /** The list that a text has placeholders for. */
  listIn(text: string): string | undefined {
    const names = Array.from(text.matchAll(PLACEHOLDER), ([, name = '']) => keyOf(name).split('.')[0] ?? '');
    const list = names.find((name) => this.lists.has(name));
    if (list) this.#filled.add(list);
    return list;
  }

  /** In order, and never overlapping. `own` holds the values of a list's item. */
  matchesIn(text: string, own?: Map<string, Value>): Match[] {
    const matches: Match[] = [];
    for (const { 0: whole, 1: name = '', index } of text.matchAll(PLACEHOLDER)) {
      const found = own?.get(keyOf(name)) ?? this.#values.get(keyOf(name));
      if (found === undefined) this.#unfilled.add(whole);
      else matches.push({ start: index, end: index + whole.length, value: found });
      if (found !== undefined) this.#filled.add(keyOf(name));
    }
    for (const replacement of this.#replacements) {
      for (const { 0: whole, index } of text.matchAll(replacement.pattern)) {
        if (matches.some(({ start, end }) => start < index + whole.length && end > index)) continue;
        matches.push({ start: index, end: index + whole.length, value: replacement.with });
        replacement.count++;
      }
    }
    return matches.sort((one, other) => one.start - other.start);
  }

  applyTo(text: string): Value {
    const matches = this.matchesIn(text);
    if (matches[0]?.start === 0 && matches[0].end === text.length) return matches[0].value;
    return matches.reduceRight((all, match) => all.slice(0, match.start) + match.value + all.slice(match.end), text);
  }

  /** Throws if a text to replace, or every placeholder, was not found: half an edit is worse than none. */
  report(): string[] {
    const names = [...this.#values.keys(), ...this.lists.keys()];
    const unused = names.filter((name) => !this.#filled.has(name));
    const left = [...this.#unfilled].slice(0, 50).join(', ');
    const missing = this.#replacements.find(({ count }) => count === 0);
    if (missing) {
      const advice = 'It must match in letter case, and lie within one paragraph or cell';
      throw new YabbyError('not_found', `"${missing.find}" was not found, so nothing was changed. ${advice}.`);
    }
    if (names.length > 0 && unused.length === names.length) {
      const there = left ? `It has: ${left}` : 'It has no {{placeholders}}. Use "replace" for blanks of another kind';
      throw new YabbyError('not_found', `The file has none of those placeholders, so nothing was changed. ${there}.`);
    }
    return [
      ...(names.length > 0 ? [`Filled ${plural(names.length - unused.length, 'placeholder')}.`] : []),
      ...this.#replacements.map(({ find, count }) => `Replaced "${find}" in ${plural(count, 'place')}.`),
      ...(unused.length > 0 ? [`Not in the file: ${unused.join(', ')}.`] : []),
      ...(left ? [`Still unfilled: ${left}.`] : []),
    ];
  }
}
