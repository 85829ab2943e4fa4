import { z } from 'zod';
import type { Layer } from './memory.ts';
import { returns } from './returns.ts';

/** Fits an 8K window in any script. */
export const CHECKLIST_CHARS = 2000;

/** One thing that a daily round wrote. */
export interface RoundChange {
  id: number;
  layer: Layer;
  agent: string | null;
  text: string;
  /** The wording that it replaced. */
  was: string | null;
  /** False while it waits for the owner's yes. */
  kept: boolean;
}

export interface Round {
  day: string;
  changes: RoundChange[];
  /** Conversations that it did not read to their end. */
  leftOut: number;
  reverted: boolean;
}

export const routineMethods = {
  'heartbeat.get': returns<{ checklist: string }>()({}),
  'heartbeat.set': returns()({ checklist: z.string().max(CHECKLIST_CHARS) }),
  /** Newest first. */
  'rounds.list': returns<Round[]>()({ limit: z.int().min(1).max(366).default(14) }),
  /** `left` are the memories that have been changed since, and so stay as they are. */
  'rounds.revert': returns<{ reverted: number; left: string[] }>()({ day: z.iso.date() }),
};
