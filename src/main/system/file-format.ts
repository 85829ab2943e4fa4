const SIGNATURES = {
  pdf: '%PDF-',
  zip: 'PK\x03\x04',
  /** The container of Office files before 2007, and of locked ones since. */
  compound: '\xD0\xCF\x11\xE0',
  sqlite: 'SQLite format 3\0',
};

export type FileFormat = keyof typeof SIGNATURES;

export const DOCUMENT_NAME = /\.(xls[xmb]?|xlt[xm]|ods|do[ct][xm]|pp[ts][xm]|pdf)$/i;

/** What a file's first bytes say that it is, whatever its name. */
export function formatOf(bytes: Buffer): FileFormat | undefined {
  const start = bytes.toString('latin1', 0, 16);
  return (Object.keys(SIGNATURES) as FileFormat[]).find((format) => start.startsWith(SIGNATURES[format]));
}
