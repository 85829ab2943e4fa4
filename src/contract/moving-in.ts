import { z } from 'zod';
import type { PROGRAMS } from './other-programs.ts';
import { returns } from './returns.ts';

export const MOVABLE = {
  key: 'Keys',
  server: 'MCP servers',
  instructions: 'Instructions',
  memory: 'Memory and journals',
  skill: 'Skills',
  schedule: 'Schedules',
};

export type Movable = keyof typeof MOVABLE;

/** Another assistant's data on this machine. */
export interface OldHome {
  program: keyof typeof PROGRAMS;
  path: string;
}

export interface Move {
  kind: Movable | 'other';
  name: string;
  /** `there` was brought by an earlier import. `failed` can be mended, and is brought by the next. */
  outcome: 'new' | 'there' | 'skipped' | 'failed';
  /** What it becomes, or why it does not come. */
  detail: string;
  /** The words of instructions, which will count as the owner's own. */
  text?: string;
}

export interface MoveReport extends OldHome {
  moves: Move[];
}

export function tallyOf(moves: Move[]): string {
  const words = { new: 'new', there: 'brought before', skipped: 'skipped', failed: 'failed' };
  const counts = Object.entries(words).flatMap(([outcome, word]) => {
    const count = moves.filter((move) => move.outcome === outcome).length;
    return count > 0 || outcome === 'new' ? `${count} ${word}` : [];
  });
  return `${counts.join(', ')}.`;
}

export const movingInMethods = {
  'import.find': returns<OldHome[]>()({}),
  /** `path` is the other program's folder. Nothing in it is written to. */
  'import.run': returns<MoveReport>()({
    path: z.string().min(1).max(4096),
    dryRun: z.boolean().default(false),
    only: z.array(z.enum(Object.keys(MOVABLE) as Movable[])).optional(),
  }),
};
