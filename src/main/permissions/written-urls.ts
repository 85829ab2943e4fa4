import { webUrl } from '../network/hosts.ts';

/** What ends a URL in running text: space, quotes, and Chinese and full-width punctuation. */
const INSIDE = String.raw`[^\s<>"\x60\\“”‘’«»…\u3000-\u3004\u3008-\u303f\uff01-\uff0f\uff1a-\uff20\uff5b-\uff65]`;
const WITH_SCHEME = String.raw`https?:\/\/${INSIDE}{1,8000}`;
const NAME = String.raw`(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}|\d{1,3}(?:\.\d{1,3}){3}|localhost`;
/** Not the end of a mail address or a path, nor the start of a longer word. */
const WITHOUT_SCHEME = String.raw`(?<![\w@./\\-])(?:${NAME})(?![\w@-])(?::\d{1,5})?(?:[/?]${INSIDE}{0,8000})?`;

const IN_PAGES = new RegExp(WITH_SCHEME, 'gi');
const AS_TYPED = new RegExp(`${WITH_SCHEME}|${WITHOUT_SCHEME}`, 'gi');
const CHINESE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/u;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
const SENTENCE_MARKS = ".,;:!?'*_~|";

/** The URLs that a text spells out in full. */
export const urlsIn = (text: string, limit: number) => find(text, IN_PAGES, limit);

/** The URLs in a person's message, where the scheme may be left out. */
export const urlsTypedIn = (text: string, limit: number) => find(text, AS_TYPED, limit);

function find(text: string, pattern: RegExp, limit: number): string[] {
  const urls = new Set<string>();
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match && urls.size < limit; match = pattern.exec(text)) {
    const written = upToUnmatchedBracket(match[0]);
    // In `[https://a.example](https://b.example)`, the next URL starts within this match.
    pattern.lastIndex = match.index + written.length;
    for (const reading of readingsOf(written)) {
      for (const scheme of /^https?:\/\//i.test(reading) ? [''] : ['https://', 'http://']) {
        const url = webUrl(scheme + reading);
        if (url) urls.add(url.href);
      }
    }
  }
  return [...urls];
}

function upToUnmatchedBracket(text: string): string {
  const expected: (string | undefined)[] = [];
  for (const { 0: bracket, index } of text.matchAll(/[()[\]{}]/g)) {
    if (bracket in CLOSERS) expected.push(CLOSERS[bracket]);
    else if (expected.pop() !== bracket) return text.slice(0, index);
  }
  return text;
}

/** A final dot, or Chinese text with no space before it, may belong to the URL or to the sentence. Both are kept. */
function readingsOf(written: string): Set<string> {
  const beforeChinese = written.split(CHINESE, 1)[0] ?? '';
  return new Set([written, withoutSentenceMarks(written), withoutSentenceMarks(beforeChinese)]);
}

function withoutSentenceMarks(text: string): string {
  let end = text.length;
  while (end > 0 && SENTENCE_MARKS.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}
