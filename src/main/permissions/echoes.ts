import { unescape as percentDecode } from 'node:querystring';

/** Text of the model's own that has left the machine: a query, or a URL that nobody vouched for. */
export type SentText = { query: string } | { url: string };

const SHORTEST_VALUE = 4;
const SHORTEST_CODE = 7;
const LONGEST_NAME = 20;
/** Enough of a code to know it by, should a server cut it short. */
const CODE_PREFIX = 24;

const WORD =
  /^(?:\p{Lu}{1,12}|\p{Lu}{0,4}[\p{Ll}\p{Lo}\p{M}]{1,24}(?:\p{Lu}{1,4}\p{Ll}{2,14}){0,4}\p{Lu}{0,4})\d{0,2}$/u;
/** A card or account number, as it is printed. */
const GROUPED_DIGITS = /\d(?:[ .]?\d){8,40}/g;
const JOINED_WORDS = /^\p{L}\p{Ll}{0,13}\d{0,2}(?:[-_](?:\p{L}\p{Ll}{0,13}\d{0,2}|\d{1,2})){1,2}$/u;

/**
 * A server can turn what the model wrote into a link to somebody else, which would pass a secret off as a page's own
 * link. Ordinary results repeat the words of a query too, but as a slug. So the test returned here takes a link for an
 * echo if it has an address that the model wrote, its text verbatim, or a code of its writing, such as `7f3a91c2`.
 */
export function echoTest(sent: SentText[], ownerTyped: (name: string) => boolean): (link: string) => boolean {
  const writings = sent.map((text) => writingOf(text, ownerTyped));
  return (link) => {
    const parts = partsOf(new URL(link));
    // A link back to the site that was sent the text tells it nothing new.
    return writings.some((writing) => writing.server !== parts.server && echoes(parts, writing));
  };
}

function echoes(link: ReturnType<typeof partsOf>, writing: ReturnType<typeof writingOf>): boolean {
  return (
    (writing.text.includes(link.site) && hasWrittenAddress(link, writing.text)) ||
    link.values.some(
      (value) => writing.words.includes(value) || writing.phrases.some((each) => value.includes(each)),
    ) ||
    (link.text.includes(' ') && writing.pairs.some((pair) => link.text.includes(pair))) ||
    writing.codes.some((code) => link.squeezed.includes(code))
  );
}

function partsOf(url: URL) {
  const text = decoded(url.hostname + url.pathname + url.search.replaceAll('+', ' ')).toLowerCase();
  return {
    site: siteOf(url),
    server: serverOf(url),
    rest: withoutEnd(decoded(url.pathname + url.search).toLowerCase()),
    text,
    squeezed: text.replace(/[^\p{L}\p{N}]/gu, ''),
    values: valuesOf(url).flatMap(asPhrase),
  };
}

function writingOf(sent: SentText, ownerTyped: (name: string) => boolean) {
  const url = 'url' in sent ? new URL(sent.url) : null;
  const fields = 'query' in sent ? [sent.query] : valuesOf(new URL(sent.url));
  const text = decoded([url?.pathname ?? '', ...fields].join('\n'));
  const tokens = text.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]*/gu) ?? [];
  // A query that is nothing but `red-horse-42` may be a name or a password.
  const ordinary = (token: string) =>
    WORD.test(token) || (JOINED_WORDS.test(token) && token.length <= LONGEST_NAME && (url || tokens.length > 1));
  const named = (token: string) => token.length <= LONGEST_NAME && !/\d{7}/.test(token) && ownerTyped(token);
  return {
    server: url && serverOf(url),
    text: text.toLowerCase(),
    words: spaced(text),
    phrases: fields.flatMap(asPhrase),
    pairs: [...text.toLowerCase().matchAll(/(?<![^\s/])(?=([^\s/]+ [^\s/]+))/g)].map((match) => match[1] ?? ''),
    codes: tokens
      .filter((token) => token.length >= SHORTEST_CODE && !ordinary(token) && !named(token))
      .flatMap((token) => [token, ...token.split(/[-_]/).filter((part) => part.length >= 6 && !WORD.test(part))])
      .concat(text.match(GROUPED_DIGITS) ?? [])
      .map((code) => spaced(code).replaceAll(' ', '').slice(0, CODE_PREFIX)),
  };
}

/** The link is an address in the text, or starts with one that has a path. `site:` only narrows a search. */
function hasWrittenAddress(link: { site: string; rest: string }, text: string): boolean {
  const site = link.site.replace(/[.*+?^$()[\]{}]/g, '\\$&');
  const address = new RegExp(`(site:)?(?:https?://)?(?<![\\w.-])(?:www\\.)?${site}(?![\\w-])\\.?(?::\\d+)?(\\S*)`, 'g');
  return [...text.matchAll(address)].some(([, narrows, after = '']) => {
    const written = withoutEnd(after);
    return written.startsWith(link.rest) || (!narrows && written !== '' && link.rest.startsWith(written));
  });
}

const siteOf = (url: URL) => url.hostname.replace(/^www\.|\.$/g, '');

const serverOf = (url: URL) => `${siteOf(url)}:${url.port}`;

const withoutEnd = (path: string) => path.replace(/^\/|#.*|[/"'.,;)]{1,8}$/g, '');

/** A query string's values. A name with no value, as in `?secret`, is one. */
const valuesOf = (url: URL) => [...url.searchParams].map(([name, value]) => value || name);

/** Lower-case words with a space on either side of each, so that `includes` finds whole words only. */
const spaced = (text: string) => ` ${text.toLowerCase()} `.replace(/[^\p{L}\p{N}]+/gu, ' ');

const asPhrase = (text: string) => [spaced(decoded(text))].filter((words) => words.trim().length >= SHORTEST_VALUE);

/** The text without its percent escapes, followed by whatever readable text it holds in base64 or hexadecimal. */
function decoded(text: string): string {
  const plain = percentDecode(percentDecode(percentDecode(text)));
  const hidden = (plain.match(/[\w+-]{12,}/g) ?? [])
    .flatMap((run) => [Buffer.from(run, 'base64'), Buffer.from(run, 'hex')])
    .map((bytes) => bytes.toString('latin1'))
    .filter((reading) => /^[ -~]{6,}$/.test(reading));
  return [plain, ...hidden].join('\n');
}
