/** A table or a list, in pieces that can be parsed apart. */
export interface Long {
  /** A heading or a sentence directly above it. */
  before: string;
  /** A table's first two lines. A list has none. */
  head: string;
  /** A numbered list's first number. */
  start?: number;
  pieces: string[];
}

const PIECE_ITEMS = 10;
/** Lines that start no other kind of block. */
const PLAIN = /^(\p{L}|\*\*[^\s*]|\d+(?![\d.)]))/u;
const HEADING = /^#{1,6} /;
const DELIMITER = /^\|? *:?-+:? *(\| *:?-+:? *)*\|?$/;
const ITEM = /^(?:([-*+])|(\d{1,9})([.)])) +(?=\S)(?![-* ]*$)/;

export const inGroups = (all: string[], size: number) =>
  Array.from({ length: Math.ceil(all.length / size) }, (_, place) => {
    const [from, to] = [place * size, (place + 1) * size];
    return { from, to, items: all.slice(from, to) };
  });

const inPieces = (all: string[]) => inGroups(all, PIECE_ITEMS).map(({ items }) => items.join(''));

const cellsIn = (line: string) =>
  line
    .replaceAll(/\\./g, '')
    .trim()
    .replaceAll(/^\||\|$/g, '')
    .split('|').length;

function asTable([header = '', delimiter = '', ...rows]: string[]) {
  const isTable =
    delimiter.includes('|') && DELIMITER.test(delimiter.trimEnd()) && cellsIn(header) === cellsIn(delimiter);
  if (!isTable || /^- /.test(delimiter)) return null;
  if (![header, ...rows].every((line) => line.startsWith('|') || PLAIN.test(line))) return null;
  return { head: header + delimiter, pieces: inPieces(rows) };
}

function asList(lines: string[], followsText: boolean) {
  const markOf = (line: string) => ITEM.exec(line.trimEnd()) ?? [];
  const [, bullet, number, dot] = markOf(lines[0] ?? '');
  const start = number === undefined ? undefined : Number(number);
  // Only a list that starts at 1 may interrupt a paragraph.
  if (!(bullet || dot) || (followsText && dot && number !== '1')) return null;
  const items: string[] = [];
  let indent = '';
  for (const line of lines) {
    const mark = markOf(line);
    if (mark[0] && mark[1] === bullet && mark[3] === dot) {
      items.push(line);
      indent = /^\S+ {1,4}/.exec(line)?.[0].replaceAll(/./g, ' ') ?? '';
    } else if (line.startsWith(indent) || !line.trim()) items[items.length - 1] += line;
    else return null;
  }
  return { head: '', start, pieces: inPieces(items) };
}

/** Null unless the block is plainly one table or one list. More lines change only the last piece. */
export function splitLong(block: string): Long | null {
  const lines = `${block.trimEnd()}\n`.split(/(?<=\n)/);
  const first = lines.findIndex((line) => line.includes('|') || !(PLAIN.test(line) || HEADING.test(line)));
  if (first < 0) return null;
  const rest = lines.slice(first);
  const long = asTable(rest) ?? asList(rest, PLAIN.test(lines[first - 1] ?? ''));
  return long && { before: lines.slice(0, first).join(''), ...long };
}
