import { z } from 'zod';
import { ITEM_LIMITS } from './limits.ts';
import { returns } from './returns.ts';

export const itemText = z.string().trim().min(1).max(ITEM_LIMITS.characters);

/** What the user accepted of one list that an agent offered. */
export interface ItemList {
  id: string;
  title: string;
  sessionKey: string;
  confirmedAt: number;
  items: { id: number; text: string }[];
}

export const itemMethods = {
  /** Newest first. */
  'items.list': returns<ItemList[]>()({ sessionKey: z.string().min(1).max(200).optional() }),
  'items.delete': returns()({ ids: z.array(z.int()).min(1).max(10_000) }),
};
