import type { LogLevel } from '../../contract/status.ts';

/** Writes structured lines for one area. Secrets are redacted on the way; message and file contents never belong here. */
export type Log = Record<LogLevel, (message: string, fields?: Record<string, unknown>) => void>;
