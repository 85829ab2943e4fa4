/** Paragraphs, lines, sentences, clauses, words. */
const BREAKS = [/\n[ \t\r]*\n/g, /\n/g, /[.!?]\s|[。！？]/g, /[,;:]\s|[，；：、]/g, /\s/g];

const encoder = new TextEncoder();

/** Cuts a text into pieces of at most this many bytes, each at the best break in its second half. They add up to it. */
export function piecesOf(text: string, bytes: number): string[] {
  const room = new Uint8Array(bytes);
  const pieces: string[] = [];
  for (let from = 0; from < text.length; ) {
    // One more than can fit, so that no character is cut in two.
    const { read } = encoder.encodeInto(text.slice(from, from + bytes + 1), room);
    const most = text.slice(from, from + read);
    const ends = BREAKS.map(
      (mark) => [...most.matchAll(mark)].map((found) => found.index + found[0].length).at(-1) ?? 0,
    );
    const length = from + read === text.length ? read : (ends.find((end) => end > read / 2) ?? read);
    pieces.push(most.slice(0, length));
    from += length;
  }
  return pieces;
}

/** Translators drop the space around a text, which holds its layout. What has no letters needs no translating. */
export async function keepingSpace(piece: string, translate: (words: string) => Promise<string>): Promise<string> {
  if (!/\p{L}/u.test(piece)) return piece;
  const before = piece.slice(0, piece.length - piece.trimStart().length);
  return before + (await translate(piece.trim())).trim() + piece.slice(piece.trimEnd().length);
}
