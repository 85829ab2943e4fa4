import { ReadableStream } from 'node:stream/web';
import type { Dispatcher } from 'undici';
import { sizeCheck } from './capped.ts';

const HEADERS = { accept: '*/*', 'accept-encoding': 'identity', 'user-agent': 'Yabby' };
const BODILESS = [204, 205, 304];

/** What `fetch` does, at a third of its cost, for a body that is text. It asks for no compression, and follows no redirect. */
export async function plainFetch(
  dispatcher: Dispatcher,
  url: URL,
  init: RequestInit,
  mostMib: number,
): Promise<Response> {
  const { method = 'GET', body, signal } = init as RequestInit & { body?: string };
  const headers = { ...HEADERS, ...Object.fromEntries(new Headers(init.headers)) };
  signal?.throwIfAborted();
  const answer = await new Promise<Dispatcher.ResponseData>((resolve, reject) => {
    // undici looks at the signal only once it has connected.
    const stop = () => reject(signal?.reason);
    signal?.addEventListener('abort', stop);
    dispatcher
      .request({ origin: url.origin, path: url.pathname + url.search, method, headers, body, signal })
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener('abort', stop));
  });
  const status = answer.statusCode;
  const check = sizeCheck(status < 300 ? String(answer.headers['content-type']) : null, url.host, mostMib);
  async function* pieces() {
    for await (const piece of answer.body) {
      check(piece);
      yield piece;
    }
  }
  const head = { status, headers: answer.headers as Record<string, string> };
  return new Response(BODILESS.includes(status) ? null : ReadableStream.from(pieces()), head);
}
