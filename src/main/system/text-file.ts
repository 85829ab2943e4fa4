import { isUtf8 } from 'node:buffer';
import { analyse } from 'chardet';
import iconv from 'iconv-lite';
import { YabbyError } from '../../contract/errors.ts';

const BOM = '\uFEFF';
const SAMPLE_BYTES = 64 * 1024;

export interface TextFile {
  text: string;
  encoding: string;
  bom: boolean;
}

function likeliestEncoding(bytes: Uint8Array): string {
  const [best, ...others] = analyse(bytes.subarray(0, SAMPLE_BYTES));
  // Short texts tie between the East Asian encodings, of which this one is by far the most used.
  const tied = others.find((guess) => guess.name === 'GB18030' && guess.confidence === best?.confidence);
  return (tied ?? best)?.name ?? 'utf-8';
}

/** Returns null for bytes that are not text. */
export function decodeText(bytes: Uint8Array, encoding?: string): TextFile | null {
  const name = encoding ?? (isUtf8(bytes) ? 'utf-8' : likeliestEncoding(bytes));
  if (!iconv.encodingExists(name)) throw new YabbyError('bad_request', `The encoding "${name}" is not known.`);
  const text = iconv.decode(bytes, name, { stripBOM: false });
  if (text.includes('\0')) return null;
  const bom = text.startsWith(BOM);
  return { text: bom ? text.slice(1) : text, encoding: name, bom };
}

/** Returns null when the encoding cannot hold the text. */
export function encodeText({ text, encoding, bom }: TextFile): Buffer | null {
  const whole = bom ? BOM + text : text;
  const bytes = Buffer.from(iconv.encode(whole, encoding, { addBOM: false }));
  return iconv.decode(bytes, encoding, { stripBOM: false }) === whole ? bytes : null;
}
