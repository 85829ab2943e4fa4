import type { HistoryMessage } from '../journal/history.ts';
import type { ModelFacts } from '../providers/provider.ts';
import type { Prefix } from './prefix.ts';

/** About right for Chinese and for code, and on the safe side for English. */
export const BYTES_PER_TOKEN = 3;

/** What a provider adds to explain tools, to wrap a message, and for a picture. */
const MOST = { perByte: 1, request: 1000, message: 20, image: 5000 };
const LIKELY = { perByte: 1 / BYTES_PER_TOKEN, request: 0, message: 0, image: 1500 };

const bytesOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

function tokensIn(message: HistoryMessage, rates: typeof MOST): number {
  const images = message.blocks.flatMap((block) =>
    block.type === 'result' ? block.images : block.type === 'image' ? block : [],
  );
  const raw = message.role === 'assistant' && message.raw ? bytesOf(message.raw) : 0;
  return Math.max(raw, bytesOf(message.blocks)) * rates.perByte + images.length * rates.image + rates.message;
}

export const likelyTokensIn = (message: HistoryMessage) => tokensIn(message, LIKELY);

/** The model's own last count, and an estimate of what it has not counted yet. */
function sinceCounted(model: ModelFacts, history: readonly HistoryMessage[], rates: typeof MOST) {
  let tokens = 0;
  for (const message of history.toReversed()) {
    if (message.role === 'assistant' && message.counted?.model === model.id) {
      return { tokens: tokens + message.counted.tokens, counted: true };
    }
    tokens += tokensIn(message, rates);
  }
  return { tokens, counted: false };
}

/** An upper bound, for the spending cap. The prefix is added in any case, since it may have changed. */
export function mostPromptTokens(model: ModelFacts, prefix: Prefix, history: readonly HistoryMessage[]): number {
  return Math.min(sinceCounted(model, history, MOST).tokens + bytesOf(prefix) + MOST.request, model.window);
}

export function likelyPromptTokens(model: ModelFacts, prefix: Prefix, history: readonly HistoryMessage[]): number {
  const { tokens, counted } = sinceCounted(model, history, LIKELY);
  return Math.ceil(tokens + (counted ? 0 : bytesOf(prefix) * LIKELY.perByte));
}
