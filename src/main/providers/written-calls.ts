import { isObject } from '../system/is-object.ts';
import { parseJson } from './calls.ts';

const TAG = '<tool_call>';
const FENCES = ['', '```', '```json', '```tool_call'];
const CALL_KEYS = ['name', 'arguments', 'parameters', 'type', 'id'];
/** Enough characters to see whether a call begins, however it is indented. */
const GLANCE = 200;
/** All that may stand between and around calls. */
const WRAPPING = /<\/?tool_call>|```(?:json|tool_call)?|[\s,;[\]]/g;

export interface WrittenCall {
  name: string;
  input: unknown;
}

/**
 * Small models often write a call into their text. Text passes through here as it streams, and is held back from
 * wherever a call may begin. It counts as a call only if nothing but calls follows: JSON that the model goes on to
 * talk about is an example.
 */
export class WrittenCalls {
  readonly #tools: readonly string[];
  readonly #openings: string[];
  #held = '';
  #opened = false;

  constructor(tools: readonly string[]) {
    const heads = tools
      .map((name) => `{"name":"${name}"`)
      .concat('{"type":"function"', '{"function":', '{"arguments":');
    const openings = FENCES.flatMap((fence) => heads.flatMap((head) => [fence + head, `${fence}[${head}`]));
    this.#tools = tools;
    this.#openings = tools.length > 0 ? [TAG, ...openings] : [];
  }

  /** Returns the text that is now known to be no call. */
  push(fragment: string): string {
    this.#held += fragment;
    if (this.#opened) return '';
    const text = this.#held;
    const start = this.#findOpening();
    this.#held = text.slice(start);
    return text.slice(0, start);
  }

  /** What was held back, as calls or else as text. A reply that was cut short has no calls, whole or partial. */
  finish(cutShort: boolean): { text: string; calls: WrittenCall[] } {
    const text = this.#held;
    const { objects, around, unclosed } = splitObjects(text);
    const tagged = text.startsWith(TAG);
    if (!this.#opened || around.replace(WRAPPING, '')) return { text, calls: [] };
    if (cutShort) return { text: '', calls: [] };
    const calls = [...objects, ...unclosed].map((json) => (tagged ? readTagged(json) : readCall(parseJson(json))));
    const sound = calls.filter((call): call is WrittenCall => !!call && (tagged || this.#tools.includes(call.name)));
    return sound.length > 0 && sound.length === calls.length ? { text: '', calls: sound } : { text, calls: [] };
  }

  #findOpening(): number {
    for (const { index } of this.#held.matchAll(/[{[`<]/g)) {
      const ahead = this.#held.slice(index, index + GLANCE);
      const compact = ahead.replace(/\s/g, '');
      this.#opened = this.#openings.some((opening) => compact.startsWith(opening));
      if (this.#opened) return index;
      if (ahead.length < GLANCE && this.#openings.some((opening) => opening.startsWith(compact))) return index;
    }
    return this.#held.length;
  }
}

/** Arguments may come as a string of JSON. One that does not parse is passed on, to be refused by name. */
export function readArguments(given: unknown): unknown {
  if (typeof given !== 'string') return given ?? {};
  return given.trim() ? (parseJson(given) ?? given) : {};
}

function readCall(value: unknown): WrittenCall | undefined {
  if (!isObject(value)) return undefined;
  if (isObject(value.function)) return readCall(value.function);
  const given = value.arguments ?? value.parameters;
  if (typeof value.name !== 'string' || given === undefined) return undefined;
  if (!Object.keys(value).every((key) => CALL_KEYS.includes(key))) return undefined;
  return { name: value.name, input: readArguments(given) };
}

/** Tags leave no doubt that a call was meant, so a garbled one is passed on too, and the model is told what is wrong. */
function readTagged(json: string): WrittenCall | undefined {
  const name = /"name"\s*:\s*"([^"]+)"/.exec(json)?.[1];
  return readCall(parseJson(json)) ?? (name ? { name, input: json } : undefined);
}

/** Splits text into its outermost `{...}`, a last one that never closes, and all that lies around them. */
export function splitObjects(text: string) {
  const objects: string[] = [];
  let around = '';
  let from = 0;
  let depth = 0;
  let quoted = false;
  for (const { 0: mark, index } of text.matchAll(/\\.|["{}]/gs)) {
    if (mark === '"' && depth > 0) quoted = !quoted;
    if (quoted) continue;
    if (mark === '{' && depth++ === 0) {
      around += text.slice(from, index);
      from = index;
    } else if (mark === '}' && depth > 0 && --depth === 0) {
      objects.push(text.slice(from, index + 1));
      from = index + 1;
    }
  }
  const rest = text.slice(from);
  return depth > 0 ? { objects, around, unclosed: [rest] } : { objects, around: around + rest, unclosed: [] };
}
