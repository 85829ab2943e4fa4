import { pipeline, type Readable } from 'node:stream';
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
  const head = { status, headers: answer.headers as Record<string, string> };
  return new Response(BODILESS.includes(status) ? null : streamOf(answer, check), head);
}

/** Some relays pass a compressed answer on, whatever they were asked for. */
async function unpacked({ body, headers }: Dispatcher.ResponseData): Promise<Readable> {
  const coding = String(headers['content-encoding']);
  if (!/gzip|deflate|br/i.test(coding)) return body;
  const zlib = await import('node:zlib');
  // A failure reaches whoever reads the result.
  return pipeline(body, /br/i.test(coding) ? zlib.createBrotliDecompress() : zlib.createUnzip(), () => {});
}

function streamOf(answer: Dispatcher.ResponseData, check: (piece: Uint8Array) => void) {
  const pieces = (async function* () {
    for await (const piece of await unpacked(answer)) {
      check(piece);
      yield piece;
    }
  })();
  return new ReadableStream<Uint8Array>({
    async pull(out) {
      const { done, value } = await pieces.next();
      if (done) out.close();
      else out.enqueue(value);
    },
    // Ending the generator would wait for the server's next piece.
    cancel: () => void answer.body.destroy(),
  });
}
