import { YabbyError } from '../../contract/errors.ts';
import type { Plan, ToolResult } from './tool.ts';

/** A refusal is in the host's words. Thrown, it would label the conversation as untrusted. */
export const inOwnWords =
  (run: Plan['run']): Plan['run'] =>
  (execution) =>
    run(execution).catch((error): ToolResult => {
      if (!(error instanceof YabbyError)) throw error;
      return { text: error.message, summary: error.message, failed: true, source: null };
    });
