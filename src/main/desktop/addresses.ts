/// <reference types="vite/client" />

export const SCHEME = 'yabby';
/** `npm run dev` serves the page from Vite. A build never reads this variable. */
export const DEV_SERVER = import.meta.env?.DEV ? process.env.ELECTRON_RENDERER_URL : undefined;
export const ORIGIN = DEV_SERVER ?? `${SCHEME}://app`;

const MAX_LINK_CHARS = 8192;
const MAIL_FIELDS = new Set(['to', 'cc', 'bcc', 'subject', 'body']);

export const isOwnPage = (url: string) => url.startsWith(`${ORIGIN}/`);

/** A file that the page made, such as an export. */
export const isOwnBlob = (url: string) => url.startsWith(`blob:${ORIGIN}/`);

/** The address to hand to the user's browser or mail program, or null if the link must not open. */
export function externalLink(link: string): string | null {
  if (link.length > MAX_LINK_CHARS || !URL.canParse(link)) return null;
  const url = new URL(link);
  if (url.protocol === 'http:' || url.protocol === 'https:') return url.href;
  // Some mail programs attach a local file that the link names.
  const isPlainMail = [...url.searchParams.keys()].every((field) => MAIL_FIELDS.has(field.toLowerCase()));
  return url.protocol === 'mailto:' && isPlainMail ? url.href : null;
}
