import { characterBoundary } from '../system/shorten.ts';

export const OUTPUT_PREFIX = 'output:';

/** Half the window in characters is an eighth of it in English tokens, and at worst half in Chinese ones. */
export const outputBudgetFor = (window: number) => Math.min(30_000, Math.floor(window / 2));

/** Keeps the start and the end, where errors usually are, and says how to read the rest. */
export function cutOutput(text: string, budget: number, callId: string): string {
  const head = text.slice(0, characterBoundary(text, Math.floor(budget * 0.6)));
  const tail = text.slice(characterBoundary(text, text.length - Math.floor(budget * 0.3)));
  const more = JSON.stringify({ path: OUTPUT_PREFIX + callId, offset: head.split('\n').length });
  return `${head}\n[${text.length - head.length - tail.length} characters are cut here. read_file ${more} has them.]\n${tail}`;
}
