import type { z } from 'zod';

export function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** What a small model meant by a value of the wrong type, where there is only one reading. */
function intended(value: unknown, expected: string | undefined): unknown {
  // Some models fill in every optional argument, with nothing.
  if (value === null || value === '') return undefined;
  if (expected === 'string') return typeof value === 'number' ? String(value) : value;
  if (typeof value !== 'string' || !expected) return value;
  const parsed = fromJson(value);
  return expected === 'array' && !/^\s*[[{]/.test(value) ? [value] : parsed;
}

function repair(input: unknown, issues: readonly z.core.$ZodIssue[]): unknown {
  const root = { input: structuredClone(input) };
  for (const issue of issues) {
    const path = ['input', ...issue.path];
    const key = path.pop() as PropertyKey;
    const parent = path.reduce(
      (outer, part) => outer?.[part] as never,
      root as Record<PropertyKey, unknown> | undefined,
    );
    if (parent) parent[key] = intended(parent[key], issue.code === 'invalid_type' ? issue.expected : undefined);
  }
  return root.input;
}

/** Parses a model's arguments, and once more with their slips mended. */
export function parseAsMeant<Schema extends z.ZodType>(schema: Schema, input: unknown) {
  const parse = (value: unknown) => schema.safeParse(value, { reportInput: true });
  const asGiven = parse(input);
  return asGiven.success ? asGiven : parse(repair(input, asGiven.error.issues));
}
