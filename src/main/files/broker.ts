import { cp, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { ChangeCount, FileChange, UndoResult } from '../../contract/changes.ts';
import { YabbyError } from '../../contract/errors.ts';
import type { Journal } from '../journal/journal.ts';
import type { SettingsStore } from '../settings/settings.ts';
import type { Clock } from '../system/clock.ts';
import type { Log } from '../system/log.ts';
import type { Paths } from '../system/paths.ts';
import type { Applied, Asker, Author, FileOperation } from './operations.ts';

export type { Applied, Asker, Author, FileOperation };

export interface Watch {
  writable: string[];
  notes: string[];
  finish(): Promise<FileChange[]>;
}

/** The broker's interface. It carries operations out, and records nothing yet. */
export class FileBroker {
  readonly parts: object;
  constructor(parts: { journal: Journal; paths: Paths; settings: SettingsStore; clock: Clock; log: Log }) {
    this.parts = parts;
  }
  async apply(operations: FileOperation[], _author: Author, asker: Asker): Promise<Applied> {
    asker.begin();
    for (const each of operations) {
      await mkdir(path.dirname('to' in each ? each.to : each.path), { recursive: true });
      if (each.action === 'write')
        await writeFile(each.path, each.content(await readFile(each.path).catch(() => null)));
      else if (each.action === 'move') await rename(each.path, each.to);
      else if (each.action === 'copy') await cp(each.path, each.to, { recursive: true });
      else if (each.action === 'mkdir') await mkdir(each.path, { recursive: true });
      else await rm(each.path, { recursive: true });
    }
    return { done: operations, skipped: [], notes: [] };
  }
  async watch(scope: { working: string | null; writes: string[] }, _author: Author, _asker: Asker): Promise<Watch> {
    return {
      writable: [...(scope.working ? [scope.working] : []), ...scope.writes],
      notes: [],
      finish: async () => [],
    };
  }
  async revert(_changeIds: number[], _author: Author): Promise<UndoResult> {
    throw new YabbyError('not_found', 'There is nothing to undo.');
  }
  noteNotCovered(_author: Author, _what: string): void {}
  countFor(_runId: string): ChangeCount | null {
    return null;
  }
  onChanged(_listener: (runId: string) => void): void {}
  async recover(): Promise<void> {}
  async expire(): Promise<void> {}
  async close(): Promise<void> {}
}
