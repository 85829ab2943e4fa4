import { randomBytes } from 'node:crypto';
import { isObject } from '../system/is-object.ts';

/** A reply this much larger than its limit is from a server that ignores the limit. */
export const MOST_BYTES_PER_TOKEN = 32;

export const newCallId = () => `call_${randomBytes(9).toString('base64url')}`;

/** Providers refuse a past call whose arguments are no object, although a local model may have written just that. */
export const asArguments = (input: unknown) => (isObject(input) ? input : { arguments: input });

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `JSON.stringify` escapes half of a surrogate pair and no whole one. A server would refuse it in every later request. */
export function mendSurrogates(json: string): string {
  if (!json.includes('\\ud')) return json;
  return json.replace(/\\\\|\\ud[89a-f]\w\w/g, (found) => (found === '\\\\' ? found : '\uFFFD'));
}

/** A local model may have called a tool by any name at all. */
export const plainToolName = (name: string) => name.replace(/[^\w-]/g, '_').slice(0, 64) || '_';
