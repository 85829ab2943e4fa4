const MOST_PIECES = 40;
const MOST_PLACES = 20;

/** Words, and each pair of neighbouring Chinese characters, since those have no spaces to go by. */
function piecesOf(query: string): string[] {
  const found = query.toLowerCase().matchAll(/(?=(\p{sc=Han}{2}))|(?<!\p{sc=Han})\p{sc=Han}|[^\p{sc=Han}\p{P}\s]+/gu);
  return [...new Set(Array.from(found, ([word, pair]) => pair ?? word))].slice(0, MOST_PIECES);
}

/** A long text without as much of its start as it takes for the next `chars` to show the most of a query. */
export function fromMatch(text: string, query: string, chars: number): string {
  if (text.length <= chars) return text;
  const lower = text.toLowerCase();
  const pieces = piecesOf(query).map((piece) => {
    const places: number[] = [];
    let at = lower.indexOf(piece);
    while (at >= 0 && places.push(at) < MOST_PLACES) at = lower.indexOf(piece, at + 1);
    return { places, worth: piece.length / places.length };
  });
  const worthFrom = (start: number) =>
    pieces.reduce(
      (sum, { places, worth }) => sum + (places.some((at) => at >= start && at < start + chars * 0.7) ? worth : 0),
      0,
    );
  let start = 0;
  for (const at of pieces.flatMap(({ places }) => places)) {
    const from = Math.max(0, at - Math.floor(chars / 3));
    if (worthFrom(from) > worthFrom(start)) start = from;
  }
  return start ? `…${text.slice(start).toWellFormed()}` : text;
}
