import { codeOf } from '../../system/error-code.ts';
import { TooMuchForMainThread } from './effort.ts';

export const LOCKED = 'it is open in another program';

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'the disk is read-only',
  EACCES: 'permission is denied',
  // Windows says this of a file that another program has open.
  EPERM: process.platform === 'win32' ? LOCKED : 'permission is denied',
  EBUSY: LOCKED,
  ENOENT: 'it is no longer there',
  ENAMETOOLONG: 'the name is too long',
  ENOTEMPTY: 'the folder is not empty',
  EIO: 'the disk reported an error',
};

/** Why something could not be done to a file, to follow a colon. */
export function causeOf(error: unknown): string {
  if (error instanceof TooMuchForMainThread) throw error;
  return CAUSES[codeOf(error)] ?? (error as Error).message;
}

export function sizeInWords(bytes: number): string {
  const [unit, size] = bytes >= 2 ** 30 ? ['GiB', 2 ** 30] : bytes >= 2 ** 20 ? ['MiB', 2 ** 20] : ['KiB', 2 ** 10];
  return bytes < 1024 ? `${bytes} bytes` : `${Number((bytes / size).toFixed(1)).toLocaleString('en')} ${unit}`;
}
