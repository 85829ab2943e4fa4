import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { toProblem, YabbyError } from '../../../contract/errors.ts';
import { realPath } from '../../system/real-path.ts';
import type { Manifest } from './manifest.ts';

const MOST_TOOLS = 500;

export interface Sound {
  name: string;
  folder: string;
  manifest: Manifest;
  digest: string;
}

export type Found = Sound | { name: string; folder: string; problem: string };

/** The folder where the user drops tools. It is looked at anew each time, so nothing needs a restart. */
export class Shelf {
  readonly folder: string;
  /** By folder. */
  readonly #known = new Map<string, { stamp: string; reading: Promise<Sound> }>();

  constructor(folder: string) {
    this.folder = folder;
  }

  async all(): Promise<Found[]> {
    const entries = existsSync(this.folder) ? await readdir(this.folder, { withFileTypes: true }) : [];
    const found: Found[] = [];
    for (const entry of entries.filter(({ name }) => !/^[._]|^(Thumbs\.db|desktop\.ini)$/.test(name))) {
      const folder = path.join(this.folder, entry.name);
      try {
        if (found.length >= MOST_TOOLS) throw new YabbyError('too_large', `Yabby takes at most ${MOST_TOOLS} tools.`);
        if (entry.isFile()) throw new YabbyError('bad_request', 'A tool is a folder. Unpack this, or put it in one.');
        found.push(await this.#read(folder));
      } catch (error) {
        found.push({ name: entry.name, folder, problem: toProblem(error).message });
      }
    }
    return found.map((tool) => {
      const twin = found.find((other) => other !== tool && other.name === tool.name && 'manifest' in other);
      if (!twin || !('manifest' in tool)) return tool;
      const problem = `The folder ${path.basename(twin.folder)} has a tool of the same name. Rename or remove one.`;
      return { name: tool.name, folder: tool.folder, problem };
    });
  }

  async #read(folder: string): Promise<Sound> {
    // A link could lead to a folder that the model can write to.
    if (realPath(folder) !== folder)
      throw new YabbyError('bad_request', 'This folder is a link. Put a copy in its place.');
    const [{ contentsOf }, { readManifest }] = await Promise.all([import('./digest.ts'), import('./manifest.ts')]);
    const { stamp, digest } = await contentsOf(folder);
    const known = this.#known.get(folder);
    if (known?.stamp === stamp) return known.reading;
    const read = async () => {
      const manifest = await readManifest(folder);
      const sound = { name: manifest.name, folder, manifest, digest: await digest() };
      // Otherwise the user could be shown one manifest, and accept the digest of another.
      if ((await contentsOf(folder)).stamp === stamp) return sound;
      throw new YabbyError('conflict', 'This folder is still being written.');
    };
    const reading = read();
    this.#known.set(folder, { stamp, reading });
    // The cause may pass with no change to the folder.
    reading.catch(() => this.#known.delete(folder));
    return reading;
  }
}
