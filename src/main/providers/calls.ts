import { randomBytes } from 'node:crypto';

export const newCallId = () => `call_${randomBytes(9).toString('base64url')}`;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Both providers refuse a past call whose arguments are no object, although a local model may have written just that. */
export const asArguments = (input: unknown) => (isRecord(input) ? input : { arguments: input });

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
