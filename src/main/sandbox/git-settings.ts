import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Environment } from '../system/paths.ts';

const SHARED_KEYS = '^(user\\.(name|email)|init\\.defaultbranch|core\\.(autocrlf|quotepath)|pull\\.(rebase|ff))$';

/**
 * The user's own .gitconfig may hold tokens and name programs, so commands get a copy of a few keys. They go in a file
 * and not in variables, so that a repository's own identity still wins. Git works them out for `folder`, where an
 * `includeIf` may apply. Returns the file.
 */
export async function copyGitSettings(git: string, folder: string, env: Environment, into: string): Promise<string> {
  const args = ['config', '--global', '--includes', '--null', '--get-regexp', SHARED_KEYS];
  // It fails when no key is set, and git then says so itself where that matters.
  const listing = await new Promise<string>((resolve) =>
    execFile(git, args, { cwd: folder, env, timeout: 2_000 }, (_error, stdout) => resolve(stdout)),
  );
  const text = [...listing.matchAll(/(\w+)\.(\w+)\n([^\0]*)\0/g)]
    .map(([, section, key, value]) => `[${section}]\n${key} = ${JSON.stringify(value)}\n`)
    .join('');
  // Named by content, so that a file which a running command reads never changes.
  const file = path.join(into, createHash('sha256').update(text).digest('hex').slice(0, 16));
  if (!existsSync(file) || readFileSync(file, 'utf8') !== text) writeFileSync(file, text);
  return file;
}
