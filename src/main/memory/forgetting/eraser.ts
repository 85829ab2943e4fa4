import type { StoredMessage } from '../../journal/messages.ts';
import { characterBoundary } from '../../system/shorten.ts';
import { withoutFinalStop } from '../text.ts';
import { longestFirst, sieveOf } from './sieve.ts';

const FORGOTTEN = '[forgotten]';

/** Shorter texts, such as "Vim", turn up by chance, so they are erased only where memory itself put them. */
const DISTINCT_BYTES = 12;
/** A copy that was shortened is known by this much of its start, and the ellipsis. */
const HEAD_CHARS = 16;
const SPACED_LETTER = /^(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}]$/u;

const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
const isSpace = (character = '') => /\s/.test(character);
const joined = (before = '', after = '') => SPACED_LETTER.test(before) && SPACED_LETTER.test(after);

interface Target {
  text: string;
  head: string;
  distinct: boolean;
}

function targetOf(written: string): Target {
  const text = withoutFinalStop(written.replace(/\s+/g, ' '));
  const head = text.slice(0, characterBoundary(text, HEAD_CHARS)).trim();
  return { text, head, distinct: Buffer.byteLength(text) >= DISTINCT_BYTES };
}

/** Where a copy of `text` that starts at `start` ends, or undefined if something else stands there. */
function endOfCopy(within: string, start: number, text: string): number | undefined {
  let at = start;
  for (const character of text) {
    if (character === ' ' && isSpace(within[at])) while (isSpace(within[at])) at++;
    else if (within.slice(at, at + character.length).toLowerCase() === character.toLowerCase()) at += character.length;
    else return within[at] === '…' ? at + 1 : undefined;
  }
  return joined(within[at - 1], within[at]) ? undefined : at;
}

function eraseCopies(within: string, { text, head }: Target): string {
  let result = '';
  let from = 0;
  const start = new RegExp(head.split(' ').map(literal).join('\\s+'), 'giu');
  for (const { index } of within.matchAll(start)) {
    const end = index < from || joined(within[index - 1], within[index]) ? undefined : endOfCopy(within, index, text);
    if (end === undefined) continue;
    result += within.slice(from, index) + FORGOTTEN;
    from = end;
  }
  return result + within.slice(from);
}

/** Takes texts out of whatever quotes them, in any letter case and spacing, whole or shortened. */
export class Eraser {
  readonly #targets: Target[];
  readonly #whole: (lower: string) => Target[];
  #shortened?: (lower: string) => Target[];

  constructor(texts: readonly string[]) {
    // One may hold another.
    this.#targets = [...new Set(texts)].sort(longestFirst).map(targetOf);
    this.#whole = sieveOf(this.#targets, ({ text }) => text);
  }

  /** A quick test that also works on JSON. False is certain. */
  mayBeIn(text: string): boolean {
    return this.#suspects(text).length > 0;
  }

  text(text: string, fromMemory = false): string {
    return this.#suspects(text).reduce((rest, it) => (it.distinct || fromMemory ? eraseCopies(rest, it) : rest), text);
  }

  /** A system prompt or a context block, where the lines that start with an id are memory's. */
  prompt(text: string): string {
    return this.text(text).replace(/^(\[\d+\] )(.*)/gm, (_, id, line) => id + this.text(line, true));
  }

  /** Every string in a JSON value, but for those that say what it is. */
  value<Value>(value: Value, fromMemory = false): Value {
    const erase = (key: string, item: unknown) =>
      typeof item === 'string' && !['action', 'layer', 'kind', 'code'].includes(key)
        ? this.text(item, fromMemory)
        : item;
    return JSON.parse(JSON.stringify(value ?? null), erase);
  }

  /** The same message if it holds no copy. */
  message(message: StoredMessage): StoredMessage {
    const blocks = message.blocks.map((block) => {
      if (block.type === 'image') return block;
      if (block.type === 'call') return { ...block, input: this.value(block.input, block.name === 'memory') };
      if (block.type === 'result') return { ...block, text: this.text(block.text, block.tool === 'memory') };
      if (message.role === 'summary') return { ...block, text: this.text(block.text, true) };
      return { ...block, text: block.type === 'context' ? this.prompt(block.text) : this.text(block.text) };
    });
    const raw = message.role === 'assistant' ? (message.raw ?? null) : null;
    if (JSON.stringify([blocks, this.value(raw)]) === JSON.stringify([message.blocks, raw])) return message;
    if (message.role !== 'assistant') return { ...message, blocks } as StoredMessage;
    // Signed blocks cannot be edited, and the reasoning beside a fact is likely to put it in other words.
    const said = blocks.filter((block) => block.type !== 'reasoning');
    return {
      ...message,
      raw: undefined,
      blocks: said.length > 0 ? said : [{ type: 'text', text: FORGOTTEN }],
    } as StoredMessage;
  }

  isTypedIn(message: StoredMessage): boolean {
    return message.role === 'user' && message.blocks.some((it) => it.type === 'text' && this.text(it.text) !== it.text);
  }

  #suspects(text: string): Target[] {
    if (!text.includes('…')) return this.#whole(text.toLowerCase());
    this.#shortened ??= sieveOf(this.#targets, ({ head }) => head);
    return this.#shortened(text.toLowerCase());
  }
}
