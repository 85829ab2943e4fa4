const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Extended_Pictographic}\u3000-\u30FF\uFF00-\uFF60]/u;

/** In ems, by groups of Arial's letters. Each is a little generous, so that text ends short rather than long. */
const WIDTHS: [RegExp, number][] = [
  [/[ .,:;'!|ijlI]/, 0.29],
  [/[ftr()[\]/"-]/, 0.36],
  [/[mwMW%@—…шщжюфыШЩЖЮФЫМ]/, 0.95],
  [WIDE, 1.05],
  [/[\p{Lu}&]/u, 0.75],
  [/[ -~]/, 0.57],
];

const known = new Map<string, number>();

function widthOfCharacter(character: string): number {
  const width = known.get(character) ?? WIDTHS.find(([group]) => group.test(character))?.[1] ?? 0.66;
  known.set(character, width);
  return width;
}

export const BOLD_WIDENING = 1.08;

/** An estimate in ems, since the reader's fonts cannot be known. */
export function widthOf(text: string): number {
  let width = 0;
  for (const character of text) width += widthOfCharacter(character);
  return width;
}

/** In ems. East Asian fonts are set with more room between lines. */
export const lineHeightOf = (text: string) => (WIDE.test(text) ? 1.45 : 1.2);

const WORD = new RegExp(`${WIDE.source}[，。、；：！？）]?|(?:(?!${WIDE.source})\\S)+ *|\\s`, 'gu');

export const wordsOf = (text: string) => text.match(WORD) ?? [];

/** The lines that text takes in a box so many ems wide. Joined, they give the text back. */
export function wrap(text: string, ems: number): string[] {
  const lines: string[] = [];
  let line = '';
  let used = 0;
  const endLine = () => {
    lines.push(line);
    [line, used] = ['', 0];
  };
  for (const word of wordsOf(text)) {
    if (line && word !== '\n' && used + widthOf(word.trimEnd()) > ems) endLine();
    for (const piece of widthOf(word.trimEnd()) > ems ? [...word] : [word]) {
      if (line && piece.trim() && used + widthOf(piece.trimEnd()) > ems) endLine();
      line += piece;
      used += widthOf(piece);
    }
    if (word === '\n') endLine();
  }
  if (line || lines.length === 0) endLine();
  return lines;
}

/** Shares a table's width, in ems, among columns of text. Short columns get all they need, and long ones wrap. */
export function columnWidths(rows: string[][], total: number, padding: number): number[] {
  const needs = (rows[0] ?? []).map(
    (_, column) => rows.reduce((most, row) => Math.max(most, widthOf(row[column] ?? '')), 1) * BOLD_WIDENING + padding,
  );
  const sum = (widths: number[]) => widths.reduce((all, width) => all + width, 0);
  const capped = (cap: number) => needs.map((need) => Math.min(need, cap));
  let cap = total;
  while (sum(capped(cap)) > total) cap *= 0.98;
  const scale = total / sum(capped(cap));
  return capped(cap).map((width) => width * scale);
}

/** A column of amounts is set flush right. */
export function isNumeric(texts: string[]): boolean {
  const filled = texts.filter((text) => !/^\s*(?:([-–—]|n\/a)\s*)?$/i.test(text));
  const amount = /^[-+−(]?\p{Sc}?[-+−]?\s?\d[\d,. ]*\s?([%\p{Sc}kKmM万亿元]|bn|pp)?\)?$/u;
  return filled.length > 0 && filled.every((text) => amount.test(text.trim()));
}
