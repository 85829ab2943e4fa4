import fs from 'node:fs';
import path from 'node:path';
import type { Conflict, Resolution, SkillFile } from '../../contract/skills.ts';
import { fingerprintOf } from '../system/fingerprint.ts';
import { type Inspected, inspect, type Original } from './files.ts';
import { merge } from './merge.ts';
import { folderEntries } from './sources/entries.ts';

/** A skill's files three times: as they were given, as the user has them, and as they are given now. */
export interface Folders {
  name: string;
  base: Original[];
  installed: string;
  staged: { folder: string; files: Inspected[] };
}

interface Outcome {
  file: SkillFile;
  conflict?: Conflict;
  /** What takes the place of the staged file. */
  instead?: 'mine' | { text: string | undefined };
}

export async function filesIn(folder: string): Promise<Inspected[]> {
  const files: Inspected[] = [];
  for (const entry of fs.existsSync(folder) ? folderEntries(folder) : [])
    files.push(inspect(entry.path, entry.mode, await entry.read()));
  return files;
}

async function outcomesOf({ name, base, installed, staged }: Folders, resolutions: Record<string, Resolution>) {
  const byPath = <File extends Original>(files: File[]) => new Map(files.map((file) => [file.path, file]));
  // A folder that is missing, as after restoring a backup on another computer, is no edit.
  const isThere = fs.existsSync(installed) && base.length > 0;
  const [before, ours, next] = [
    byPath(isThere ? base : []),
    byPath(isThere ? await filesIn(installed) : []),
    byPath(staged.files),
  ];
  const outcomes = [...new Map([...next, ...ours, ...next]).values()].map(({ path, bytes, script }): Outcome => {
    const [was, mine, theirs] = [before.get(path), ours.get(path), next.get(path)];
    const file = (change: SkillFile['change']) => ({ path, bytes, script, change });
    if (mine?.hash === theirs?.hash) return { file: file('same') };
    if (mine?.hash === was?.hash) return { file: file(!theirs ? 'removed' : was ? 'changed' : 'new') };
    if (theirs?.hash === was?.hash) return { file: file('yours'), instead: 'mine' };
    const key = `${name} file ${path}`;
    const conflict = (marked: string | null) => ({ file: file('conflict'), conflict: { key, title: path, marked } });
    if ([was, mine, theirs].some((each) => each?.text === null))
      return { ...conflict(null), instead: resolutions[key] === 'theirs' ? undefined : 'mine' };
    const { text, marked } = merge(
      was?.text ?? undefined,
      mine?.text ?? undefined,
      theirs?.text ?? undefined,
      resolutions[key],
    );
    return { ...(marked === null ? { file: file('merged') } : conflict(marked)), instead: { text } };
  });
  return { outcomes, stamp: fingerprintOf([...ours.values()].map(({ path, hash }) => [path, hash])) };
}

/** `stamp` stands for the user's files as they are now. */
export async function compareFolders(folders: Folders) {
  const { outcomes, stamp } = await outcomesOf(folders, {});
  return {
    files: outcomes.map(({ file }) => file),
    conflicts: outcomes.flatMap(({ conflict }) => conflict ?? []),
    stamp,
  };
}

/** Gives a folder that holds the new files with the user's edits. The staged one stays as it was reviewed. */
export async function mergeFolders(folders: Folders & { resolutions: Record<string, Resolution> }) {
  const { installed, staged } = folders;
  const { outcomes, stamp } = await outcomesOf(folders, folders.resolutions);
  const edited = outcomes.filter(({ instead }) => instead);
  if (edited.length === 0) return { folder: staged.folder, stamp };
  const folder = fs.mkdtempSync(`${staged.folder}-merged-`);
  fs.cpSync(staged.folder, folder, { recursive: true });
  for (const { file, instead } of edited) {
    const [from, to] = [path.join(installed, file.path), path.join(folder, file.path)];
    fs.rmSync(to, { force: true });
    fs.mkdirSync(path.dirname(to), { recursive: true });
    if (instead === 'mine' && fs.lstatSync(from, { throwIfNoEntry: false }))
      fs.cpSync(from, to, { verbatimSymlinks: true });
    if (typeof instead === 'object' && instead.text !== undefined)
      fs.writeFileSync(to, instead.text, { mode: file.script ? 0o755 : 0o644, flush: true });
  }
  return { folder, stamp };
}
