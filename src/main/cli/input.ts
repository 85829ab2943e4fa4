import { YabbyError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { tooLarge } from '../gateway/json.ts';
import { note } from './output.ts';

/** All of standard input. `what` tells someone at a terminal what is awaited. */
export async function readInput(what: string): Promise<string> {
  if (process.stdin.isTTY) note(`Type ${what}, then Enter and ${process.platform === 'win32' ? 'Ctrl-Z' : 'Ctrl-D'}.`);
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin) {
    bytes += chunk.length;
    if (bytes > LIMITS.frameBytes) throw tooLarge();
    chunks.push(chunk);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new YabbyError('bad_request', 'Standard input is not UTF-8 text. Convert it, or name the file in a request.');
  }
}

/** What was given, where "-" stands for standard input. */
export const orInput = async <Given extends string | undefined>(given: Given, what: string) =>
  given === '-' ? readInput(what) : given;
