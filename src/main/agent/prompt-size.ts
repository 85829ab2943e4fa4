import type { HistoryMessage } from '../journal/history.ts';
import type { ModelFacts } from '../providers/provider.ts';
import type { Prefix } from './prefix.ts';

/** What a provider adds to explain tools, to wrap a message, and for a picture of the largest size. */
const ADDED = { request: 1000, message: 20, image: 5000 };

const bytesOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

function mostTokensIn(message: HistoryMessage): number {
  const images = message.blocks.flatMap((block) =>
    block.type === 'result' ? block.images : block.type === 'image' ? block : [],
  );
  const raw = message.role === 'assistant' && message.raw ? bytesOf(message.raw) : 0;
  return Math.max(raw, bytesOf(message.blocks)) + images.length * ADDED.image + ADDED.message;
}

/** An upper bound: the model's own last count, and a token for each byte that it has not counted yet. */
export function mostPromptTokens(model: ModelFacts, prefix: Prefix, history: readonly HistoryMessage[]): number {
  let tokens = bytesOf(prefix) + ADDED.request;
  for (const message of history.toReversed()) {
    const counted = message.role === 'assistant' && message.counted?.model === model.id && message.counted.tokens;
    tokens += counted || mostTokensIn(message);
    if (counted) break;
  }
  return Math.min(tokens, model.window);
}
