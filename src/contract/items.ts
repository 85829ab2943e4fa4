import { z } from 'zod';
import { returns } from './returns.ts';

export const ITEM_LIMITS = { items: 200, characters: 2000 };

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
