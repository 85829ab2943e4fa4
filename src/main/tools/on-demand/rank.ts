import { stemmer } from 'stemmer';
import { firstSentence } from '../../../contract/tools.ts';
import { words } from '../../system/words.ts';
import type { Tool } from '../tool.ts';

const FILLERS = new Set(
  words(`
  a an and any are as at be by can for from i in into is it me more my of on or our please than that the this to tool
  tools what which with you`),
);
/** A tool that scores less than this share of the best one only happens to share a word. */
const WORTH_SHOWING = 0.4;

const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

const HAN = /\p{Script=Han}/gu;
/** Chinese is matched by pairs of characters, since a segmenter cuts one word differently in different sentences. */
const HAN_TERM = /(?=(\p{Script=Han}{2}|(?<!\p{Script=Han})\p{Script=Han}))/gu;

function termsOf(text: string): Set<string> {
  const segments = [...segmenter.segment(text.toLowerCase().replace(HAN, ' ').replace(/[_.]/g, ' '))];
  return new Set([
    ...segments.flatMap(({ segment, isWordLike }) => (isWordLike && !FILLERS.has(segment) ? stemmer(segment) : [])),
    ...[...text.matchAll(HAN_TERM)].flatMap(([, term]) => term ?? []),
  ]);
}

/** A word counts for more in the name than in the keywords or the description, and for more again if it is in several. */
function weightsOf({ name, keywords = '', description }: Tool): Map<string, number> {
  const weights = new Map<string, number>();
  for (const [text, weight] of [
    [name, 1.5],
    [keywords, 1],
    [firstSentence(description), 0.5],
    [description, 0.5],
  ] as const) {
    for (const term of termsOf(text)) weights.set(term, Math.hypot(weights.get(term) ?? 0, weight));
  }
  return weights;
}

/** The tools that a query names, or else those that share its rarer words, best first. */
export function rank(tools: Tool[], query: string): Tool[] {
  const spelled = query
    .toLowerCase()
    .split(/[^\w-]+/)
    .filter(Boolean);
  const named = spelled.flatMap((word) => tools.find((tool) => tool.name === word) ?? []);
  if (named.length === spelled.length && named.length > 0) return [...new Set(named)];

  const entries = tools.map((tool) => ({ tool, weights: weightsOf(tool) }));
  const wanted = [...new Set([...termsOf(query), ...(query.match(HAN) ?? [])])].map((term) => {
    const having = entries.filter(({ weights }) => weights.has(term)).length;
    return { term, worth: having && Math.log(1 + entries.length / having) };
  });
  const scoreOf = ({ weights }: (typeof entries)[number]) =>
    wanted.reduce((sum, { term, worth }) => sum + worth * (weights.get(term) ?? 0), 0);
  const least = Math.max(0, ...entries.map(scoreOf)) * WORTH_SHOWING;
  const left = entries.filter((entry) => scoreOf(entry) > least);
  const ranked = new Set(named);
  while (left.length > 0) {
    const best = left.reduce((one, other) => (scoreOf(other) > scoreOf(one) ? other : one));
    left.splice(left.indexOf(best), 1);
    ranked.add(best.tool);
    // "excel slides email" asks for one of each, not for three ways to send mail.
    for (const each of wanted) if (best.weights.has(each.term)) each.worth /= 2;
  }
  return [...ranked];
}
