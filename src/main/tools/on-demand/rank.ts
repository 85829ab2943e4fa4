import { firstSentence } from '../../../contract/first-sentence.ts';
import { SKILL_PREFIX } from '../../../contract/skills.ts';
import { isStop, termOf, tokensOf } from '../../recall/terms.ts';
import { words } from '../../system/words.ts';
import type { Tool } from '../tool.ts';

const FILLERS = new Set(words('please help need want like let tool tools use using'));
/** A tool that scores less than this share of the best one only happens to share a word. */
const WORTH_SHOWING = 0.4;
const MOST_RANKED = 20;
/** A text of more terms than this says less with each. */
const USUAL_TERMS = 12;
const SYNONYM_WORTH = 0.6;
const CHARACTER_WORTH = 0.3;

/** Each term with how much it says: one Chinese character says far less than a pair of them. */
function termsOf(text: string): Map<string, number> {
  const telling = tokensOf(text).filter((token) => !isStop(token) && !FILLERS.has(token.text));
  return new Map(telling.map((token) => [termOf(token), token.type === 'character' ? CHARACTER_WORTH : 1]));
}

/** Tools are named with a few verbs and nouns, for which people have others. */
const SYNONYMS = words(`
  create,add,new,make delete,remove,erase,drop,discard update,edit,change,modify,rename list,show search,find
  get,fetch,view,retrieve,read write,draft,compose check,audit,review convert,turn merge,combine,join image,picture,photo mail,email`).map(
  (group) => [...termsOf(group).keys()],
);

/** Word by word, these would mean another verb, or none. */
const PHRASES: [RegExp, string][] = [
  [/\b(get(ting)? rid of|throw (away|out)|take down|clear out)\b/gi, 'delete'],
  [/\b(look|pull|bring|call) up\b/gi, 'get'],
  [/\blook (for|through)\b/gi, 'search'],
];

const weighed = new WeakMap<Tool, Map<string, number>>();

/** A word counts for more in the name than in the keywords or the description, and for more again if it is in several. */
function weightsOf(tool: Tool): Map<string, number> {
  const known = weighed.get(tool);
  if (known) return known;
  const { name, keywords = '', description } = tool;
  const weights = new Map<string, number>();
  for (const [text, weight] of [
    [name.replace(/(?<=[a-z])(?=[A-Z])/g, ' '), 1],
    [keywords, 0.8],
    [firstSentence(description), 0.6],
    [description, 0.6],
  ] as const) {
    const terms = termsOf(text);
    const share = weight * Math.min(1, (USUAL_TERMS / terms.size) ** 0.25);
    for (const term of terms.keys()) weights.set(term, Math.hypot(weights.get(term) ?? 0, share));
  }
  weighed.set(tool, weights);
  return weights;
}

/** In a sentence, "files" or "schedule" is only a word. */
function namedIn(query: string, tools: Tool[]): { named: Tool[]; isAll: boolean } {
  const spelled = query.toLowerCase().match(/[\p{L}\p{N}_:-]+/gu) ?? [];
  const called = (word: string) => tools.filter(({ name }) => [word, SKILL_PREFIX + word].includes(name.toLowerCase()));
  const isAll =
    spelled.length > 0 && spelled.every((word) => called(word).some(({ name }) => name.toLowerCase() === word));
  return {
    named: spelled.filter((word) => isAll || spelled.length === 1 || /[_:-]/.test(word)).flatMap(called),
    isAll,
  };
}

/** The tools that a query names, or else those that share its rarer words, best first. */
export function rank(tools: Tool[], query: string): Tool[] {
  const { named, isAll } = namedIn(query, tools);
  const ranked = new Set(named);
  if (isAll) return [...ranked];

  const entries = tools.map(weightsOf);
  const plain = PHRASES.reduce((text, [phrase, verb]) => text.replace(phrase, verb), query);
  const wanted = [...termsOf(plain)].map(([term, says]) => {
    const synonyms = SYNONYMS.find((group) => group.includes(term)) ?? [];
    const matches = entries.map((weights) =>
      Math.max(weights.get(term) ?? 0, ...synonyms.map((other) => SYNONYM_WORTH * (weights.get(other) ?? 0))),
    );
    const having = matches.filter(Boolean).length;
    return { matches, worth: having && says * Math.log(1 + entries.length / having) };
  });
  const scoreOf = (at: number) => wanted.reduce((sum, { matches, worth }) => sum + worth * (matches[at] ?? 0), 0);
  const scores = tools.map((_, at) => scoreOf(at));
  const least = Math.max(0, ...scores) * WORTH_SHOWING;
  const left = new Set([...scores.keys()].filter((at) => (scores[at] ?? 0) > least));
  while (left.size > 0 && ranked.size < MOST_RANKED) {
    const best = [...left].reduce((one, other) => (scoreOf(other) > scoreOf(one) ? other : one));
    left.delete(best);
    ranked.add(tools[best] as Tool);
    // "excel slides email" asks for one of each, not for three ways to send mail.
    for (const each of wanted) if (each.matches[best]) each.worth *= 0.7;
  }
  return [...ranked];
}
