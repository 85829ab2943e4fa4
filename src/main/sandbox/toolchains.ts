import { existsSync } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { isInside } from '../system/inside.ts';
import type { Environment } from '../system/paths.ts';
import { words } from '../system/words.ts';
import { foldersOnPath, TOOLCHAIN_VARIABLES } from './environment.ts';

/** Programs, libraries and their settings. Every other top-level folder is taken to hold somebody's data. */
export const SYSTEM_FOLDERS = words(
  process.platform === 'darwin'
    ? `/usr /bin /sbin /opt /nix /dev /Library /Applications /System/Library /System/Cryptexes
       /System/Volumes/Preboot /private/etc /private/var/db /private/var/select`
    : `/usr /bin /sbin /lib /lib32 /lib64 /libx32 /etc /opt /nix /gnu /snap /home/linuxbrew/.linuxbrew
       /run/current-system /var/cache/fontconfig /var/lib/dpkg /var/lib/texmf /var/lib/ghostscript /var/lib/gems`,
);

/** Version managers and toolchains that live in the home folder. */
const IN_HOME = words(`
  .nvm .volta .fnm .bun/bin .bun/install/global .deno/bin .pyenv .rbenv .rvm .rustup .cargo/bin .asdf .sdkman .ghcup
  .opam .dotnet .juliaup .nix-profile miniconda3 anaconda3 miniforge3 go/bin .local/bin .local/lib .local/pipx
  .local/share/pipx .local/share/uv/python .local/share/uv/tools .local/share/mise .local/share/fnm .local/share/pnpm
  .local/share/gem .local/share/fonts .fonts .tool-versions .config/git/ignore Library/Python`);

/** What a program in `prefix/bin` needs from `prefix`. */
const BESIDE_BIN = words('lib lib64 libexec include share conf ssl pkg src/runtime versions conda-meta pyvenv.cfg');

const DOCUMENTS = words('Desktop Documents Downloads Pictures Music Videos Movies .config .local .local/share');
const SHARED = words('/tmp /var/tmp /private/tmp /mnt /media /srv /Volumes');

/** Null if it is missing or cannot be reached. */
const real = (location: string) => realpath(location).catch(() => null);

export interface Toolchains {
  /** What commands may read so that the user's own programs work. */
  readable: string[];
  /** The PATH with its links resolved, since a link in a hidden folder leads nowhere. */
  PATH: string;
}

export async function findToolchains(env: Environment, home: string): Promise<Toolchains> {
  const personal = [home, ...DOCUMENTS.map((name) => path.join(home, name)), ...SHARED];
  const holdsDocuments = (folder: string) => personal.some((each) => isInside(folder, each));
  const isSystem = (location: string) => SYSTEM_FOLDERS.some((folder) => isInside(folder, location));

  const neededBy = (folder: string): string[] => {
    const modules = /^.*?\/node_modules(?=\/)/.exec(`${folder}/`);
    if (modules) return [modules[0]];
    const prefix = path.dirname(folder);
    if (!['bin', 'shims'].includes(path.basename(folder))) return [];
    return holdsDocuments(prefix) ? [folder] : [folder, ...BESIDE_BIN.map((name) => path.join(prefix, name))];
  };

  const onPath = (await Promise.all(foldersOnPath(env).map(real))).filter((folder) => folder !== null);
  const usersOwn = onPath.filter((folder) => !holdsDocuments(folder) && !isSystem(folder));
  const linked = (await Promise.all([...usersOwn, '/usr/local/bin'].map(linkedPrograms))).flat();
  const named = TOOLCHAIN_VARIABLES.map((name) => env[name] ?? '').filter(path.isAbsolute);
  const candidates = [
    ...IN_HOME.map((name) => path.join(home, name)),
    ...usersOwn.flatMap((folder) => [folder, ...neededBy(folder)]),
    ...linked.flatMap((program) => [program, ...neededBy(path.dirname(program))]),
    ...named.map((location) => path.resolve(location)),
  ];
  return {
    readable: [...new Set(candidates)].filter((each) => existsSync(each) && !holdsDocuments(each) && !isSystem(each)),
    PATH: [...new Set(onPath)].join(path.delimiter),
  };
}

/** The programs that the links in a folder lead to. A link to anything else opens nothing. */
async function linkedPrograms(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const programs = entries
    .filter((entry) => entry.isSymbolicLink())
    .map(async (link) => {
      const target = await real(path.join(folder, link.name));
      const found = target ? await stat(target) : null;
      return target && found?.isFile() && found.mode & 0o111 ? [target] : [];
    });
  return (await Promise.all(programs)).flat();
}
