import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { findModel, MODELS, modelInfo } from './claude/catalogue.ts';
import { billPrompt, countTokens, readPrompt } from './claude/prompt.ts';
import { buildMessage, streamEvents } from './claude/reply.ts';
import { checkRequest, demand, parseStrictly, Refusal } from './claude/rules.ts';

const REQUEST_BYTES = 32_000_000;
const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

/**
 * A stand-in for Claude on loopback, which refuses what the real one refuses. `strict: false` checks and records
 * nothing, for benchmarks. `window` shrinks every model's context, and `claimedWindow` what the listing says of it.
 *
 * A turn is a text, or an object with any of:
 * - `thinking`, `redacted` (true), `text`, `calls` (`[{ name, input, id? }]`), `stop` (a stop reason), `usage`
 * - `status`, `headers`, `error` (a message, or `{ type, message }`): an HTTP failure
 * - `delayMs` before the reply, `chunkMs` between fragments or `lastsMs` for them all, `hang` to send the content and never end
 * - `breakAfter`: drop the socket after that many events; or with `error`, send it as an event; or with `cleanly`, end
 */
export async function startClaude({
  port = 0,
  strict = true,
  window = Number.POSITIVE_INFINITY,
  claimedWindow = window,
} = {}) {
  const queue = [];
  const cache = new Set();
  let responder = () => 'OK';

  const claude = {
    url: '',
    /** Bodies of accepted requests, parsed and as they came. */
    requests: [],
    rawRequests: [],
    /** The message of each 400. */
    refused: [],
    /** Thinking blocks that `drop_block` removed: `{ path, reason }`. */
    dropped: [],
    /** Replies that have neither ended nor been hung up on. */
    active: 0,
    /** Set to a turn's `status` or `delayMs` to make /v1/models fail or lag. */
    listing: {},
    listings: 0,
    reply: (...turns) => void queue.push(...turns),
    respond(given) {
      responder = given;
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };

  function accept(json, headers) {
    if (Buffer.byteLength(json) > REQUEST_BYTES) throw new Refusal('Request exceeds the maximum size', 413);
    const body = parseStrictly(json);
    const model = findModel(body.model);
    if (!model) throw new Refusal(`model: ${body.model}`, 404);
    demand(headers['anthropic-version'], 'anthropic-version: header is required');
    checkRequest(body, model, headers['anthropic-beta'] ?? '');
    const prompt = readPrompt(body, model);
    const limit = Math.min(window, model.window);
    demand(prompt.tokens <= limit, `prompt is too long: ${prompt.tokens} tokens > ${limit} maximum`);
    claude.requests.push(body);
    claude.rawRequests.push(json);
    claude.dropped.push(...prompt.dropped);
    return { ...prompt, body, model, usage: billPrompt(cache, model, prompt) };
  }

  async function answerMessage(request, response, signal) {
    const json = await readText(request);
    const accepted = strict ? accept(json, request.headers) : acceptAnything(json);
    const given = queue.shift() ?? (await responder(accepted.body));
    const turn = typeof given === 'string' ? { text: given } : given;
    await lagOrFail(turn, response, signal);
    if (turn.status) return;
    const message = buildMessage(turn, accepted);
    if (accepted.body.stream) await stream(message, turn, response, signal);
    else sendJson(response, 200, message);
  }

  async function answerModels(name, response, signal) {
    const { listing } = claude;
    claude.listings++;
    await lagOrFail(listing, response, signal);
    if (listing.status) return;
    if (name && !findModel(name)) throw new Refusal(`model: ${name}`, 404);
    const infoOf = (model) => modelInfo({ ...model, window: Math.min(model.window, claimedWindow) });
    const data = [...MODELS.values()].map(infoOf);
    const page = { data, has_more: false, first_id: data[0].id, last_id: data.at(-1).id };
    sendJson(response, 200, name ? infoOf(findModel(name)) : page);
  }

  function route(request, response, signal) {
    const key = request.headers['x-api-key'] ?? request.headers.authorization ?? '';
    if (!/dummy|test/.test(key)) throw new Refusal('invalid x-api-key', 401);
    const target = `${request.method} ${request.url.split('?')[0]}`;
    if (target === 'POST /v1/messages') return answerMessage(request, response, signal);
    if (target.startsWith('GET /v1/models')) return answerModels(target.split('/')[3], response, signal);
    throw new Refusal('Not found', 404);
  }

  const server = createServer({ keepAliveTimeout: 600_000 }, async (request, response) => {
    const hungUp = new AbortController();
    claude.active++;
    response.on('close', () => {
      claude.active--;
      hungUp.abort();
    });
    try {
      await route(request, response, hungUp.signal);
    } catch (error) {
      if (hungUp.signal.aborted) return;
      // Anything but a refusal is a fault in the test's own script, which a retry must not hide.
      const status = error.status ?? 400;
      if (status === 400) claude.refused.push(error.message);
      sendJson(response, status, errorBody(status, error.message));
    }
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  claude.url = `http://127.0.0.1:${server.address().port}`;
  return claude;
}

function acceptAnything(json) {
  const body = JSON.parse(json);
  const usage = { input_tokens: countTokens(json), cache_read_input_tokens: 0, cache_creation_input_tokens: 0 };
  return { body, model: { id: body.model }, digest: '', dropped: [], usage };
}

async function lagOrFail({ delayMs, status, error, headers }, response, signal) {
  if (delayMs) await setTimeout(delayMs, undefined, { signal });
  if (status) sendJson(response, status, errorBody(status, error), headers);
}

async function stream(message, turn, response, signal) {
  const frame = (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
  const events = [...streamEvents(message)].slice(0, turn.breakAfter ?? (turn.hang ? -2 : undefined));
  response.writeHead(200, { 'content-type': 'text/event-stream', ...turn.headers });
  const start = performance.now();
  for (const [place, event] of events.entries()) {
    const early = turn.lastsMs && start + (turn.lastsMs * place) / events.length - performance.now();
    if (early > 0) await setTimeout(early, undefined, { signal });
    if (turn.chunkMs && event.type === 'content_block_delta') await setTimeout(turn.chunkMs, undefined, { signal });
    response.write(frame(event));
  }
  if (turn.hang) return;
  if (turn.error) response.end(frame(errorBody(529, turn.error)));
  else if (turn.breakAfter === undefined || turn.cleanly) response.end();
  else response.write(':\n\n', () => response.destroy());
}

function errorBody(status, error = 'Scripted failure') {
  const given = typeof error === 'string' ? { message: error } : error;
  return { type: 'error', error: { type: ERROR_TYPES[status] ?? 'api_error', ...given } };
}

function sendJson(response, status, body, headers) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}
