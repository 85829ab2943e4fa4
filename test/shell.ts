import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { writeFiles } from './temporary.ts';
import { startYabby } from './yabby.ts';

/** The whole core, for a user who has told git their name. `shell` has the model run a command. */
export async function startShell(t, options) {
  const yabby = await startYabby(t, options);
  writeFiles(yabby.env.HOME, {
    '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main',
  });
  return Object.assign(yabby, {
    shell: (command, { answer, sessionKey = 'main', ...input } = {}) =>
      yabby.use('shell', { command, ...input }, { answer, sessionKey }),
    read: (name) => readFileSync(yabby.path(name), 'utf8'),
    undo: () => yabby.call('changes.undo', { sessionKey: 'main' }),
    /** The user's own git, outside the sandbox. */
    git: (...args) => execFileSync('git', args, { cwd: yabby.folder, env: yabby.env, encoding: 'utf8', stdio: 'pipe' }),
  });
}

export const allow = () => 'allow';
