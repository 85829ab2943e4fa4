import path from 'node:path';
import { YabbyError } from '../../contract/errors.ts';
import { realPath } from '../system/real-path.ts';
import { absolutePath } from '../system/user-path.ts';
import type { CallContext } from './tool.ts';

type Resolvers = Pick<CallContext, 'resolve' | 'resolveEntry'>;

/** Make a new one for each plan: it remembers where folders led, since a large plan names the same few many times. */
export function resolversFrom(workingFolder: string, home: string): Resolvers {
  const folders = new Map<string, string>();
  const absolute = (written: string) => {
    if (written.includes('\0')) throw new YabbyError('bad_request', 'A path cannot hold a NUL character.');
    return absolutePath(written, workingFolder, home);
  };
  return {
    resolve: (written) => realPath(absolute(written)),
    resolveEntry(written) {
      const { dir, base } = path.parse(absolute(written));
      const folder = folders.get(dir) ?? realPath(dir);
      folders.set(dir, folder);
      return path.join(folder, base);
    },
  };
}
