import { encodingOf } from '../../system/text-file.ts';

const MARKS = { 'utf-8': 'efbbbf', 'utf-16le': 'fffe', 'utf-16be': 'feff' };
const DECLARATION = /<(?:meta\s[^>]{0,200}?charset|\?xml\s[^>]{0,200}?encoding)\s*=\s*["']?([\w:.-]+)/i;

/** By the byte order mark, else the header, else the page's own declaration, else what the bytes look like. */
export function decodePage(bytes: Buffer, fromHeader: string | undefined, isMarkup: boolean): string {
  const mark = Object.entries(MARKS).find(([, hex]) => bytes.toString('hex', 0, 3).startsWith(hex))?.[0];
  const declared = isMarkup ? DECLARATION.exec(bytes.toString('latin1', 0, 8192))?.[1] : undefined;
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  const named = [mark, fromHeader, declared?.replace(/^utf-16.*/i, 'utf-8')].map(encodingNamed).find(Boolean);
  const encoding = named ?? encodingNamed(encodingOf(bytes)) ?? 'utf-8';
  const decoder = new TextDecoder(encoding === 'gbk' ? 'gb18030' : encoding);
  // Streaming avoids a short cut in some versions of Node that reads windows-1252 as Latin-1.
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

function encodingNamed(label: string | undefined): string | undefined {
  try {
    return label && new TextDecoder(label).encoding;
  } catch {
    // As in a browser, an unknown name counts as none.
    return undefined;
  }
}
