import { accessSync, constants } from 'node:fs';
import path from 'node:path';
import { childOf } from '../disk/tree.ts';
import { inspect, type Version } from '../disk/version.ts';

export interface Entry {
  type: Version['type'];
  /** Where it is on the disk now, and what is there. Null for what the plan itself makes. */
  origin: string | null;
  version: Version | null;
  /** For a folder: a real one on the volume where it will be. */
  home: string;
  children?: Map<string, Entry | null>;
  writable?: true;
}

/** The disk as it would be after the rows so far. It looks only at the paths that a plan names. */
export class Rehearsal {
  readonly #roots = new Map<string, Entry | null>();
  readonly #folders = new Map<string, Entry>();

  at(location: string): Entry | null {
    const above = path.dirname(location);
    if (above === location) {
      if (!this.#roots.has(location)) this.#roots.set(location, load(location));
      return this.#roots.get(location) ?? null;
    }
    const parent = this.folderAt(above);
    if (!parent) return null;
    const name = path.basename(location);
    parent.children ??= new Map();
    let entry = parent.children.get(name);
    if (entry === undefined) {
      entry = parent.origin ? load(childOf(parent.origin, name)) : null;
      parent.children.set(name, entry);
    }
    return entry;
  }

  folderAt(location: string): Entry | null {
    const known = this.#folders.get(location);
    if (known) return known;
    const entry = this.at(location);
    if (entry?.type !== 'folder') return null;
    this.#folders.set(location, entry);
    return entry;
  }

  /** Its folder must be there. Throws if that cannot be written to. */
  put(location: string, entry: Entry | null): void {
    const parent = this.folderAt(path.dirname(location)) as Entry;
    if (!parent.writable && parent.origin) accessSync(parent.origin, constants.W_OK);
    parent.writable = true;
    parent.children ??= new Map();
    const name = path.basename(location);
    if (parent.children.get(name)?.type === 'folder') this.#folders.clear();
    parent.children.set(name, entry);
  }
}

function load(origin: string): Entry | null {
  const version = inspect(origin);
  return version && { type: version.type, origin, version, home: origin };
}

export function duplicate(entry: Entry, home: string): Entry {
  const children = [...(entry.children ?? [])].map(([name, child]) => [name, child && duplicate(child, home)] as const);
  return { ...entry, home, writable: undefined, children: new Map(children) };
}
