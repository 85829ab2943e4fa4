import type { Entry } from '../journal/messages.ts';
import type { ModelFacts } from '../providers/provider.ts';
import { BYTES_PER_TOKEN, likelyTokensIn } from './prompt-size.ts';

/** How a window is shared out, in tokens unless the name says otherwise. */
export function sharesOf({ window, maxOutputTokens }: ModelFacts) {
  const reply = Math.min(maxOutputTokens, Math.floor(window / 4));
  return {
    reply,
    /** A prompt past this is compacted. */
    prompt: Math.min(window * 0.8, window - reply),
    /** The newest messages, which stay whole. */
    kept: Math.min(window / 8, 50_000),
    summary: Math.min(Math.floor(window / 16), 4000),
    /** How much transcript one request for a summary carries. */
    partBytes: Math.min(window * 0.4, 150_000) * BYTES_PER_TOKEN,
  };
}

/**
 * The id of the first message that stays whole: as many of the newest as fit, and never a result without its call. What
 * the user has just asked always stays, since it cannot be answered from a summary.
 */
export function firstKept(entries: readonly Entry[], budget: number): number {
  const asked = entries.findLast(({ message }) => message.role !== 'notice');
  let first = asked?.message.role === 'user' ? asked.id : (entries.at(-1)?.id ?? 0) + 1;
  let tokens = 0;
  for (const { id, message } of entries.toReversed()) {
    tokens += likelyTokensIn(message);
    if (tokens > budget) break;
    if (message.role !== 'tool') first = Math.min(first, id);
  }
  return first;
}
