import type { z } from 'zod';
import type { SecretField } from '../../../contract/approval.ts';
import type { Bridge } from '../../../contract/bridge.ts';
import { YabbyError } from '../../../contract/errors.ts';
import { describeIssues } from '../../system/describe-issues.ts';
import { parseAsMeant } from '../../system/parse-as-meant.ts';
import type { Execution } from '../tool.ts';
import type { Asked } from './set-up.ts';

export type Values = Record<string, unknown>;

/** One change to the set-up. Making it reads what is stored, and contacts nobody. */
export interface Proposal {
  subject: string;
  before: Values;
  after: Values;
  /** What the owner may not see from the values. */
  cautions?: string[];
  secretFields?: SecretField[];
  /** Whatever must be asked of a server first, which can be done only once the owner has agreed. */
  check?(): Promise<void>;
  /** Returns what the model is told. */
  apply(secrets: Record<string, string>, execution: Execution): Promise<string>;
}

export type Propose = (bridge: Bridge, asked: Asked) => Promise<Proposal>;

export function checked<Value>(schema: z.ZodType<Value>, given: unknown): Value {
  const parsed = parseAsMeant(schema, given);
  if (parsed.success) return parsed.data;
  throw new YabbyError('bad_request', describeIssues(parsed.error.issues));
}

/** A proxy's address may hold a password. */
export const lineOf = (name: string, value: unknown) =>
  `${name}: ${JSON.stringify(value).replace(/^("\w+:\/\/)[^/]*@/, '$1…@')}`;

/** A unified diff, with a line for each value. */
export function patchOf({ before, after }: Pick<Proposal, 'before' | 'after'>): string {
  const lines = Object.keys({ ...before, ...after }).flatMap((name) => {
    const line = (sign: string, values: Values) =>
      values[name] === undefined ? [] : [sign + lineOf(name, values[name])];
    return JSON.stringify(before[name]) === JSON.stringify(after[name])
      ? line(' ', after)
      : [...line('-', before), ...line('+', after)];
  });
  return ['@@ -1 +1 @@', ...lines].join('\n');
}
