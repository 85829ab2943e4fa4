import fs from 'node:fs';
import path from 'node:path';
import { withFile } from '../files/disk/packs.ts';
import type { Journal } from '../journal/journal.ts';

export interface Move {
  origin: string;
  destination: string;
}

function rename(from: string, to: string) {
  fs.mkdirSync(path.dirname(to), { recursive: true });
  fs.renameSync(from, to);
}

/** Puts back the folders of a swap that did not end in its commit. */
export function rollBack(journal: Journal): void {
  const moves = journal.all<Move & { id: number }>('SELECT rowid AS id, * FROM skill_moves ORDER BY rowid DESC');
  for (const { id, origin, destination } of moves) {
    if (fs.existsSync(destination) && !fs.existsSync(origin)) rename(destination, origin);
    journal.run('DELETE FROM skill_moves WHERE rowid = ?', id);
  }
}

/** Moves folders and changes the database as one act: the commit decides, for a crash as for an error. */
export function swap(journal: Journal, moves: Move[], record: () => void): void {
  journal.commit(() => {
    for (const move of moves) journal.run('INSERT INTO skill_moves VALUES (@origin, @destination)', move);
  });
  try {
    for (const { origin, destination } of moves) rename(origin, destination);
    if (process.platform !== 'win32')
      for (const folder of new Set(moves.map(({ destination }) => path.dirname(destination))))
        withFile(folder, 'r', fs.fsyncSync);
    journal.commit(() => {
      record();
      journal.run('DELETE FROM skill_moves');
    });
  } catch (error) {
    rollBack(journal);
    throw error;
  }
}
