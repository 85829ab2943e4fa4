const escaped = (character: string) => `\\u{${character.codePointAt(0)?.toString(16)}}`;

/** Text that cannot move the cursor, reach the clipboard or reverse itself. It keeps its lines and tabs. */
export const harmless = (text: string) =>
  text.replace(/\r(?=\n)/g, '').replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, escaped);

/** One line in which nothing can hide: every control and invisible character is spelled out. */
export const spelledOut = (text: string) =>
  text.replace(/(?!\t)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu, escaped);
