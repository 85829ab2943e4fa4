import { toProblem, YabbyError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';

const MAX_DEPTH = 64;

export const tooLarge = () =>
  new YabbyError('too_large', `A request can hold at most ${LIMITS.frameBytes / 2 ** 20} MiB. Send less at once.`);

/** Parses what a client sent, within the limits of size and nesting. */
export function parseJson(bytes: Buffer): unknown {
  if (bytes.length > LIMITS.frameBytes) throw tooLarge();
  if (nestsTooDeeply(bytes)) throw new YabbyError('bad_request', `JSON can nest at most ${MAX_DEPTH} levels deep.`);
  try {
    return JSON.parse(bytes.toString());
  } catch (error) {
    throw new YabbyError('bad_request', `This is not valid JSON: ${toProblem(error).message}`);
  }
}

const [QUOTE, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');

// Checked before parsing, which would take a gigabyte to build a frame full of brackets.
function nestsTooDeeply(bytes: Buffer): boolean {
  let depth = 0;
  let inString = false;
  for (let at = 0; at < bytes.length && depth <= MAX_DEPTH; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) inString = !inString;
    else if (inString) at += byte === BACKSLASH ? 1 : 0;
    else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) depth++;
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) depth--;
  }
  return depth > MAX_DEPTH;
}
