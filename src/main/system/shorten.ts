const isSecondHalf = (code: number) => code >= 0xdc00 && code <= 0xdfff;

/** The nearest place at or before `index` that does not split a character. */
export const characterBoundary = (text: string, index: number) =>
  isSecondHalf(text.charCodeAt(index)) ? index - 1 : index;

/** One line of at most `length` characters. */
export function shorten(text: string, length: number): string {
  const line = text
    .trim()
    .slice(0, length * 4)
    .replace(/\s+/g, ' ');
  return line.length <= length ? line : `${line.slice(0, characterBoundary(line, length - 1))}…`;
}
