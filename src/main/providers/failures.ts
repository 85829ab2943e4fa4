import { YabbyError } from '../../contract/errors.ts';

function causesOf(error: unknown): Error[] {
  return error instanceof Error ? [error, ...causesOf(error.cause)] : [];
}

/** Yabby's own error, such as the offline switch's, wherever an SDK has wrapped it. */
export const ownError = (error: unknown) => causesOf(error).find((cause) => cause instanceof YabbyError);

/** What "fetch failed" really was. */
export function rootCause(error: unknown): string {
  const root: NodeJS.ErrnoException | undefined = causesOf(error).at(-1);
  return root?.message || root?.code || String(error);
}

/** Another service's words, short enough to quote and ready for a full stop. */
export const quote = (message: string) => message.replace(/\s+/g, ' ').trim().slice(0, 300).replace(/\.$/, '');
