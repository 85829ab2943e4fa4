import type { z } from 'zod';
import { YabbyError } from '../../contract/errors.ts';
import { describeIssues } from '../../main/system/describe-issues.ts';

/** A manifest gives a model the outline of its arguments. The details are checked here. */
export function checked<Schema extends z.ZodType>(schema: Schema, given: unknown): z.infer<Schema> {
  const result = schema.safeParse(given, { reportInput: true });
  if (result.success) return result.data;
  throw new YabbyError('bad_request', describeIssues(result.error.issues));
}
