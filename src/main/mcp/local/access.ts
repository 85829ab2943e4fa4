import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { YabbyError } from '../../../contract/errors.ts';
import type { McpAccess, McpLaunch } from '../../../contract/mcp.ts';
import { hostName, webUrl } from '../../network/hosts.ts';
import { checkedFolder, type Surroundings } from '../../permissions/grant-rules.ts';
import { hostAndPort } from '../../permissions/url-template.ts';
import { SYSTEM_FOLDERS } from '../../sandbox/toolchains.ts';
import { within } from '../../sandbox/view.ts';
import { isInside } from '../../system/inside.ts';
import type { Environment } from '../../system/paths.ts';

const REGISTRIES = [
  {
    programs: /^(?:npx|npm|pnpx|pnpm|bunx?|yarn)$/,
    usual: ['registry.npmjs.org'],
    setting: /^(?:--|npm_config_)registry$/i,
  },
  {
    programs: /^(?:uvx?|pipx)$/,
    usual: ['pypi.org', 'files.pythonhosted.org'],
    setting: /^(?:--|UV_|PIP_)(?:default[_-])?index(?:[_-]url)?$/i,
  },
];

const programOf = (command: string) => path.basename(command).replace(/\.(?:cmd|exe)$/i, '');

/** Each argument and variable, with the option or name that it belongs to. */
function settingsOf({ args, env }: { args: string[]; env: Environment }): [string, string][] {
  const options = args.map((arg, at): [string, string] => {
    const [, name, value = ''] = /^(-[\w-]+)=(.*)$/s.exec(arg) ?? [];
    return name ? [name, value] : [args[at - 1] ?? '', arg];
  });
  return [...options, ...Object.entries(env).map(([name, value = '']): [string, string] => [name, value])];
}

/** Where the server's package comes from: a mirror that it or the user's terminal names, or else the usual place. */
export function registriesOf(launch: McpLaunch, usersOwn: Environment): string[] {
  if (launch.kind === 'remote') return [];
  const registry = REGISTRIES.find(({ programs }) => programs.test(programOf(launch.command)));
  if (!registry) return [];
  const mirrors = settingsOf({ args: launch.args, env: { ...usersOwn, ...launch.env } })
    .filter(([name, value]) => registry.setting.test(name) && /^https?:/.test(value) && URL.canParse(value))
    .map(([, value]) => hostAndPort(value));
  return mirrors.length > 0 ? [...new Set(mirrors)] : registry.usual;
}

/** A script needs the packages that were installed beside it. */
function projectOf(file: string, home: string): string {
  const installedIn = /^(.*?[\\/](?:node_modules|\.?venv))[\\/]/.exec(file)?.[1];
  if (installedIn) return installedIn;
  for (let folder = path.dirname(file); !isInside(folder, home); folder = path.dirname(folder)) {
    if (['package.json', 'pyproject.toml'].some((name) => existsSync(path.join(folder, name)))) return folder;
    if (folder === path.dirname(folder)) break;
  }
  return path.dirname(file);
}

/** The folders and hosts that a launch names. The user sees them before they are granted. */
export function suggestedAccess(launch: McpLaunch, surroundings: Surroundings): McpAccess {
  if (launch.kind === 'remote') return { folders: [], hosts: [], outside: false };
  const { home } = surroundings;
  const values = settingsOf(launch).map(([, value]) => value);
  const folders = new Map<string, boolean>();
  for (const named of [launch.command, launch.cwd ?? '', ...values]) {
    if (!path.isAbsolute(named) || within(SYSTEM_FOLDERS, named) || !existsSync(named)) continue;
    const isFolder = statSync(named).isDirectory();
    try {
      const folder = checkedFolder(isFolder ? named : projectOf(named, home), surroundings);
      // The whole home folder is too much to suggest.
      if (!isInside(folder, home)) folders.set(folder, folders.get(folder) || (isFolder && named !== launch.cwd));
    } catch (error) {
      // What cannot be granted is not suggested.
      if (!(error instanceof YabbyError)) throw error;
    }
  }
  const hosts = settingsOf(launch)
    .filter(([name]) => !REGISTRIES.some(({ setting }) => setting.test(name)))
    .flatMap(([, value]) => webUrl(value)?.host ?? []);
  return {
    folders: [...folders].map(([folder, write]) => ({ path: folder, write })),
    hosts: [...new Set(hosts)].filter((host) => !host.includes('$')),
    outside: false,
  };
}

/** In the one spelling that the sandbox compares, or says why it cannot be granted. */
export function checkedAccess({ folders, hosts, outside }: McpAccess, surroundings: Surroundings): McpAccess {
  const checked = new Map(folders.map((folder) => [checkedFolder(folder.path, surroundings), folder.write]));
  return {
    folders: [...checked].map(([folder, write]) => ({ path: folder, write })),
    hosts: [...new Set(hosts.map(hostName))],
    outside,
  };
}

export const needsOutside = (command: string) => /^(?:docker|podman|nerdctl)$/.test(programOf(command));
