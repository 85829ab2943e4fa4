import { createHash } from 'node:crypto';
import { createReadStream, existsSync, type Stats } from 'node:fs';
import { lstat, readdir, readlink } from 'node:fs/promises';
import path from 'node:path';
import { YabbyError } from '../../../contract/errors.ts';
import { SYSTEM_FOLDERS } from '../../sandbox/toolchains.ts';
import { within } from '../../sandbox/view.ts';
import { realPath } from '../../system/real-path.ts';

const MOST = { entries: 50_000, mib: 1024 };
/** These change when somebody merely looks at a folder. */
const LITTER = new Set(['.DS_Store', 'Thumbs.db', 'desktop.ini', '.git']);

export interface Contents {
  /** Changes whenever the digest could, and costs no reading. */
  stamp: string;
  /** Of every name, every byte, and which files can be run. */
  digest(): Promise<string>;
}

const isVirtualEnvironmentsPython = (link: string) =>
  /^python[\d.]*$/.test(path.basename(link)) && existsSync(path.join(link, '../../pyvenv.cfg'));

/** What a link leads to outside the folder could change without the tool seeming to. */
function checkLink(folder: string, link: string) {
  if (within([folder, ...SYSTEM_FOLDERS], realPath(link)) || isVirtualEnvironmentsPython(link)) return;
  const name = path.relative(folder, link);
  throw new YabbyError(
    'bad_request',
    `${name} is a link that leads out of the tool's folder. Put a copy in its place.`,
  );
}

async function hashOf(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  return hash.digest('hex');
}

export async function contentsOf(folder: string): Promise<Contents> {
  const entries: { file: string; stats: Stats }[] = [];
  const stamp = createHash('sha256');
  const folders = [folder];
  let bytes = 0;
  for (const parent of folders) {
    const files = (await readdir(parent))
      .filter((name) => !LITTER.has(name))
      .sort()
      .map((name) => path.join(parent, name));
    if (entries.length + files.length > MOST.entries) {
      throw new YabbyError('too_large', `A tool can have at most ${MOST.entries.toLocaleString('en')} files.`);
    }
    for (const { file, stats } of await Promise.all(files.map(async (file) => ({ file, stats: await lstat(file) })))) {
      bytes += stats.size;
      if (bytes > MOST.mib * 2 ** 20) throw new YabbyError('too_large', `A tool can hold at most ${MOST.mib} MiB.`);
      if (stats.isSymbolicLink()) checkLink(folder, file);
      if (stats.isDirectory()) folders.push(file);
      entries.push({ file, stats });
      stamp.update(`${file}\0${stats.isDirectory() ? '' : [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs]}\0`);
    }
  }
  return {
    stamp: stamp.digest('hex'),
    async digest() {
      const hash = createHash('sha256');
      for (const { file, stats } of entries) {
        const content = stats.isFile() ? `${stats.mode & 0o100} ${await hashOf(file)}` : '';
        const target = stats.isSymbolicLink() ? await readlink(file) : '';
        hash.update(`${path.relative(folder, file)}\0${content}\0${target}\0`);
      }
      return hash.digest('hex');
    },
  };
}
