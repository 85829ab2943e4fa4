import { type Dirent, readdirSync } from 'node:fs';
import path from 'node:path';
import { mayHoldSelfRunning, runsByItself } from '../../permissions/protected-paths.ts';
import { words } from '../../system/words.ts';
import { isHarmlessSetting } from './git-config.ts';
import type { Call, Parsed } from './parse.ts';
import { onlyReads } from './reading-programs.ts';

/** The search is short, as every writing command waits for it. What it misses is taken back afterwards. */
const SEARCH = { depth: 3, folders: 200, entries: 10_000, files: 100 };

/** Installed packages carry their authors' editor settings and hooks, where nothing reads them. */
export const isInstalledPackage = (file: string) => /[\\/](node_modules|site-packages)([\\/]|$)/.test(file);

export const isGitConfig = (file: string) => /[\\/]\.git[\\/]config$/.test(file);

/** The existing files and folders near the top of these folders that run by themselves. */
export function findSelfRunning(folders: string[]): string[] {
  const found: string[] = [];
  const queue = folders.map((folder) => ({ folder, depth: 0 }));
  let entries = 0;
  for (const [visited, { folder, depth }] of queue.entries()) {
    if (visited >= SEARCH.folders || entries >= SEARCH.entries) break;
    for (const entry of entriesOf(folder)) {
      entries++;
      const inGit = path.basename(folder) === '.git';
      if (!entry.isDirectory() && !entry.name.startsWith('.') && !inGit && !mayHoldSelfRunning(folder)) continue;
      const file = path.join(folder, entry.name);
      const repository = entry.name === '.git' && entry.isDirectory();
      if (!repository && runsByItself(file)) found.push(file);
      else if (entry.isDirectory() && !inGit && !isInstalledPackage(file)) {
        // These come next, whatever their depth.
        if (repository || mayHoldSelfRunning(file)) queue.splice(visited + 1, 0, { folder: file, depth });
        else if (depth + 1 < SEARCH.depth) queue.push({ folder: file, depth: depth + 1 });
      }
    }
  }
  return found.slice(0, SEARCH.files);
}

/** A file, or a folder that this user cannot list, has none. */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

const EVERYDAY_GIT = words('init add commit branch checkout switch merge fetch pull stash reset restore tag rm mv');

function isEverydayGit([program, action, ...args]: Call): boolean {
  if (program !== 'git' || args.includes(null)) return false;
  const [first, second] = args.filter((arg) => arg !== '--local');
  if (action === 'config') return isHarmlessSetting(first ?? '', second ?? '');
  if (action === 'remote') return first !== 'set-url';
  return EVERYDAY_GIT.includes(action ?? '') && !args.some((arg) => /^--(te|sep|upl)/.test(arg ?? ''));
}

const tidies = ([program, ...args]: Call) =>
  ['rm', 'rmdir', 'mv', 'mkdir'].includes(program ?? '') &&
  !args.some((arg) => arg && (runsByItself(`/${arg}`) || mayHoldSelfRunning(arg)));

/**
 * Which of these files stay read-only. `git remote add` must write the config, and a folder with a locked file in it
 * cannot be moved or removed, so commands that certainly do only such things are let through, and checked afterwards.
 */
export function lockedFor(parsed: Parsed | null, selfRunning: string[]): string[] {
  const calls = parsed?.onlyCalls ? parsed.calls.filter((call) => !onlyReads(call)) : null;
  if (calls?.every(tidies)) return [];
  return calls?.every(isEverydayGit) ? selfRunning.filter((file) => !isGitConfig(file)) : selfRunning;
}
