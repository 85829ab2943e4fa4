import { stemmer } from 'stemmer';
import { words } from '../../system/words.ts';
import type { Tool } from '../tool.ts';

const FILLERS = new Set(words('a an and as at by for from i in into is it me my of on or the this to tool tools with'));
const NAME_WEIGHT = 1.5;
/** A tool that scores less than this share of the best one only happens to share a word. */
const WORTH_SHOWING = 0.4;

const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

function termsOf(text: string): Set<string> {
  const segments = [...segmenter.segment(text.toLowerCase().replace(/[_.]/g, ' '))];
  return new Set(
    segments.flatMap(({ segment, isWordLike }) => (isWordLike && !FILLERS.has(segment) ? stemmer(segment) : [])),
  );
}

/** The tools that a query names, or else those that share its rarer words, best first. */
export function rank(tools: Tool[], query: string): Tool[] {
  const spelled = query
    .toLowerCase()
    .split(/[^\w-]+/)
    .filter(Boolean);
  const named = spelled.flatMap((word) => tools.find((tool) => tool.name === word) ?? []);
  if (named.length === spelled.length && named.length > 0) return [...new Set(named)];

  const entries = tools.map((tool) => ({
    tool,
    name: termsOf(tool.name),
    text: termsOf(`${tool.name} ${tool.description} ${tool.keywords ?? ''}`),
    score: 0,
  }));
  for (const term of termsOf(query)) {
    const having = entries.filter((entry) => entry.text.has(term));
    const rarity = Math.log(1 + entries.length / having.length);
    for (const entry of having) entry.score += rarity * (entry.name.has(term) ? NAME_WEIGHT : 1);
  }
  const best = Math.max(0, ...entries.map((entry) => entry.score));
  const matches = entries.filter(({ score }) => score > 0 && score >= best * WORTH_SHOWING);
  return [...new Set([...named, ...matches.sort((one, other) => other.score - one.score).map(({ tool }) => tool)])];
}
