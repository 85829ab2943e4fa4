import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { constants, existsSync, lstatSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Environment } from '../system/paths.ts';
import { realPath } from '../system/real-path.ts';

const SHARED_KEYS =
  '^(user\\.(name|email)|init\\.defaultbranch|core\\.(autocrlf|quotepath|excludesfile)|pull\\.(rebase|ff))$';

/**
 * The user's own .gitconfig may hold tokens and name programs, so commands get a copy of a few keys. They go in a file
 * and not in variables, so that a repository's own identity still wins. Git works them out for `folder`, where an
 * `includeIf` may apply. Returns the file.
 */
export async function copyGitSettings(git: string, folder: string, env: Environment, into: string): Promise<string> {
  const args = ['config', '--global', '--includes', '--null', '--type=path', '--get-regexp', SHARED_KEYS];
  // It fails when no key is set, and git then says so itself where that matters.
  const listing = await new Promise<string>((resolve) =>
    execFile(git, args, { cwd: folder, env, timeout: 2_000 }, (_error, stdout) => resolve(stdout)),
  );
  const settings = [...listing.matchAll(/(\w+)\.(\w+)\n([^\0]*)\0/g)].map(([, section, key, value = '']) => {
    const shared = key === 'excludesfile' ? store(ignoreListAt(value), into) : value;
    return `[${section}]\n${key} = ${JSON.stringify(shared)}\n`;
  });
  return store(settings.join(''), into);
}

/** Without the user's ignore list, `git add -A` would commit what they keep out of every repository. */
function ignoreListAt(location: string): string {
  const file = realPath(path.resolve(location));
  // The name counts, since an earlier command may have put a link to a secret in the list's place.
  const isList = /ignore|exclude/i.test(path.basename(file)) && lstatSync(file, { throwIfNoEntry: false })?.isFile();
  return isList ? readFileSync(file, { encoding: 'utf8', flag: constants.O_NOFOLLOW }) : '';
}

/** Named by content, so that a file which a running command reads never changes. */
function store(text: string, into: string): string {
  const file = path.join(into, hash('sha256', text).slice(0, 16));
  if (!existsSync(file)) writeFileSync(file, text);
  return file;
}
