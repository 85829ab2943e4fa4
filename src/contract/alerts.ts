import { z } from 'zod';
import { returns } from './returns.ts';

/** A screen of the window, and what it shows: `{ screen: 'chat', part: KEY }`. */
export interface Place {
  screen: 'chat' | 'dashboard' | 'settings' | 'schedules' | 'tasks' | 'memory' | 'spending' | 'quick';
  part?: string | null;
}

/** Something that needs the user, and is not an approval. */
export interface Alert {
  key: string;
  title: string;
  detail: string;
  to: Place;
  /** It is about private or local-only work, so a chat is told only that something waits. */
  sealed?: boolean;
  /** The conversation that is told the same, so that its chat needs no card. */
  saidIn?: number;
  raisedAt: number;
}

export interface Notice {
  title: string;
  body: string;
  to: Place;
}

export const alertMethods = {
  /** Newest first. */
  'alerts.list': returns<Alert[]>()({}),
  'alerts.dismiss': returns<null>()({ key: z.string().min(1).max(400) }),
};
