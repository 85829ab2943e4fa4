import { YabbyError } from '../../contract/errors.ts';
import { shorten } from '../system/shorten.ts';

function chainOf(error: unknown): Error[] {
  const chain: Error[] = [];
  for (let link = error; link instanceof Error && chain.length < 10; ) {
    chain.push(link);
    link = link.cause ?? (link as { data?: { cause?: unknown } }).data?.cause;
  }
  return chain;
}

/** The client library wraps what Yabby's own code threw beneath it. */
export const ownErrorIn = (error: unknown) => chainOf(error).find((link) => link instanceof YabbyError);

/** "fetch failed" says nothing. What caused it does. */
export function causeOf(error: unknown): string {
  const root = ownErrorIn(error) ?? chainOf(error).at(-1);
  const {
    message = String(error),
    code,
    status,
  } = (root ?? {}) as { message?: string; code?: unknown; status?: number };
  const said = message.replace(/^Error POSTing to endpoint:?/, '').trim();
  return shorten(status ? `HTTP ${status}. ${said}`.trim() : said || String(code), 2000);
}

/** Such a request was refused unread, so it can be sent again. The protocol says 404, and many servers say 400. */
export function forgotSession(error: unknown): boolean {
  const { status, message } = (chainOf(error).at(-1) ?? {}) as { status?: number; message: string };
  return status === 404 || (status === 400 && /session/i.test(message));
}
