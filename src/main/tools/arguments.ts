import { z } from 'zod';
import { YabbyError } from '../../contract/errors.ts';
import { describeIssues } from '../system/describe-issues.ts';
import type { Tool, ToolDefinition } from './tool.ts';

/** Checked by the host all the same; in a prompt they would only cost tokens. */
const UNSAID = new Set([
  '$schema',
  'additionalProperties',
  'minimum',
  'maximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
]);

export function definitionOf({ name, description, input, inputSchema }: Tool): ToolDefinition {
  if (inputSchema) return { name, description, inputSchema };
  const schema = JSON.stringify(z.toJSONSchema(input, { io: 'input' }), (key, value) =>
    UNSAID.has(key) ? undefined : value,
  );
  return { name, description, inputSchema: JSON.parse(schema) };
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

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

export function checkedArguments(tool: Tool, input: unknown): unknown {
  const parse = (value: unknown) => tool.input.safeParse(value, { reportInput: true });
  const asGiven = parse(input);
  const parsed = asGiven.success ? asGiven : parse(repair(input, asGiven.error.issues));
  if (parsed.success) return parsed.data;
  const { inputSchema } = definitionOf(tool);
  // The model may never have seen the schema of a tool that is on demand.
  const names = tool.onDemand ? JSON.stringify(inputSchema) : Object.keys(inputSchema.properties ?? {}).join(', ');
  throw new YabbyError(
    'bad_request',
    `${describeIssues(parsed.error.issues)} ${tool.name} takes: ${names}. Nothing was done.`,
  );
}
