import { lstatSync, readdirSync, realpathSync } from 'node:fs';
import { isInside, outermost } from '../system/inside.ts';
import { words } from '../system/words.ts';
import { SYSTEM_FOLDERS } from './toolchains.ts';

/** Hidden although /etc is not: what root could read there, and where a service is given its keys. */
const SYSTEM_SECRETS = words(`
  shadow- gshadow gshadow- ssl/private letsencrypt wireguard NetworkManager/system-connections
  environment systemd/system credstore credstore.encrypted yabby`).map((name) => `/etc/${name}`);
/** The sandbox has its own /proc and /dev, and /sys only describes the hardware. */
const KERNEL = ['/proc', '/dev', '/sys'];

/** What a command may touch. */
export interface Access {
  scratch: string;
  readable: string[];
  writable: string[];
  /** Existing files and folders inside `writable` that stay read-only. */
  locked: string[];
  /** Readable although they lie in Yabby's own folders. */
  skills?: string[];
}

/** The file system as one command sees it. Whatever is not listed is hidden. */
export interface View {
  readable: string[];
  writable: string[];
  locked: string[];
  /** Hidden although they lie in a readable folder. */
  hidden: string[];
}

export interface Surroundings {
  home: string;
  forbidden: string[];
  toolchains: string[];
  /** Yabby's own files that a command needs. These may lie in a forbidden folder. */
  helpers: string[];
}

export const within = (folders: string[], target: string) => folders.some((folder) => isInside(folder, target));

/** False for a link too: an earlier command may have put one in a folder's place, to open what it leads to. */
export function isReallyThere(location: string): boolean {
  try {
    return realpathSync.native(location) === location;
  } catch {
    return false;
  }
}

export function viewOf(access: Access, { home, forbidden, toolchains, helpers }: Surroundings): View {
  const secret = [...forbidden.filter((each) => !KERNEL.includes(each)), ...SYSTEM_SECRETS];
  const allowed = (location: string) => isReallyThere(location) && !within([...secret, ...KERNEL], location);
  const usersOwn = outermost([...access.readable, ...toolchains].filter(allowed));
  const writable = [...outermost(access.writable.filter(allowed)), access.scratch];
  const system = SYSTEM_FOLDERS.filter((folder) => identityOf(folder));
  const visible = [...system, ...usersOwn, ...writable];
  const homeInSystemFolder = within(system, home) && !within([...usersOwn, ...writable], home);
  return {
    readable: [...system, ...usersOwn, ...helpers, ...(access.skills ?? []).filter(isReallyThere)],
    writable,
    locked: access.locked.filter(isReallyThere),
    hidden: [...secret, ...(homeInSystemFolder ? [home] : [])].filter(
      (each) => within(visible, each) && identityOf(each),
    ),
  };
}

/** Empty if nothing is there, or nothing that this user can reach. */
export function identityOf(location: string): string {
  try {
    const found = lstatSync(location, { throwIfNoEntry: false });
    return found ? `${found.dev}:${found.ino}:${found.birthtimeMs}` : '';
  } catch {
    return '';
  }
}

/** Equal for two views only while the same mounts would give both. */
export function fingerprintOf(view: View): string {
  const mounted = [...view.readable, ...view.writable, ...view.locked, ...view.hidden];
  return JSON.stringify([view, mounted.map(identityOf), readdirSync('/')]);
}
