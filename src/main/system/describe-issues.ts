import { z } from 'zod';
import { plural } from '../../contract/plural.ts';

const SHOWN = 5;

const KINDS: Record<string, string> = {
  string: 'text',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

function bound(origin: string, side: string, limit: number | bigint): string {
  if (origin === 'string') return `must have ${side} ${plural(Number(limit), 'character')}`;
  if (origin === 'array') return `must have ${side} ${plural(Number(limit), 'item')}`;
  return `must be ${side} ${limit.toLocaleString('en')}`;
}

/** Plain words in place of zod's. A schema's own message comes before these. */
function demandOf(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${KINDS[issue.expected] ?? `a ${issue.expected}`}`;
    case 'invalid_value':
      return `must be ${new Intl.ListFormat('en', { type: 'disjunction' }).format(issue.values.map(String))}`;
    case 'too_small':
      if (issue.minimum === 1 && ['string', 'array'].includes(issue.origin)) return 'must not be empty';
      return bound(issue.origin, issue.inclusive === false ? 'more than' : 'at least', issue.minimum);
    case 'too_big':
      return bound(issue.origin, issue.inclusive === false ? 'less than' : 'at most', issue.maximum);
    case 'invalid_format':
      return issue.format === 'url' ? 'must be a whole address, such as http://HOST:PORT' : undefined;
    case 'invalid_key':
      return issue.issues[0]?.message;
    default:
      return undefined;
  }
}

z.config({ customError: demandOf });

const place = (path: readonly PropertyKey[]) =>
  path.map((part, index) => (typeof part === 'number' ? `[${part}]` : `${index ? '.' : ''}${String(part)}`)).join('');

/** Names what is wrong with each argument. Parse with `reportInput`, so that a missing one can be told apart. */
export function describeIssues(issues: readonly z.core.$ZodIssue[], whole = 'input'): string {
  const sentences = issues.slice(0, SHOWN).map((issue) => {
    if (issue.code === 'unrecognized_keys') {
      const names = issue.keys.slice(0, SHOWN).map((key) => `"${place([...issue.path, key.slice(0, 100)])}"`);
      return `Unknown ${whole === 'input' ? 'argument' : 'field'} ${names.join(', ')}.`;
    }
    const subject = issue.path.length ? `"${place(issue.path)}"` : `The ${whole}`;
    if (issue.code !== 'custom' && issue.input === undefined) return `${subject} is missing.`;
    return `${subject}${issue.message.startsWith('must ') ? '' : ':'} ${issue.message}.`;
  });
  if (issues.length > SHOWN) sentences.push(`There are ${issues.length - SHOWN} more problems.`);
  return sentences.join(' ');
}
