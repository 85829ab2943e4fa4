import type { z } from 'zod';

const SHOWN = 5;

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
    return `${subject}: ${issue.message.replace(/^Invalid input: /, '')}.`;
  });
  if (issues.length > SHOWN) sentences.push(`There are ${issues.length - SHOWN} more problems.`);
  return sentences.join(' ');
}
