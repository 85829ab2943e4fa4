import { z } from 'zod';
import { LIMITS } from './limits.ts';
import { returns } from './returns.ts';

const RECALL_LIMITS = { importMessages: 200_000, queryChars: 100_000 } as const;

export const recallKind = z.enum(['import', 'message', 'memory']);
export type RecallKind = z.infer<typeof recallKind>;

export interface Hit {
  /** An imported message's id as it was given, a memory's id, or a stored message's. */
  id: string | number;
  kind: RecallKind;
  text: string;
  /** In milliseconds since 1970. Of memories, only journal entries have one. */
  time: number | null;
  /** `user` or `assistant` in Yabby's own conversations. */
  speaker: string | null;
  /** Set for a message of Yabby's own conversations. */
  sessionKey: string | null;
  /** An imported message's conversation as it was given, or the title of one of Yabby's own. */
  conversation: string | number | null;
  /** Set when the text may have been written by someone other than the owner. */
  untrustedSource: string | null;
  /** Comparable only within one search. */
  score: number;
}

/** How far a local embedding model has got. With no `model`, search goes by words alone. */
export interface Indexing {
  model: string | null;
  done: number;
  total: number;
  running: boolean;
  problem: string | null;
}

const name = z.union([z.string().max(500), z.number()]);

/** Other fields are ignored, since exports carry many. */
const importedMessage = z.object({
  id: name,
  conversation: name.nullish(),
  time: z.union([z.string().max(100), z.number()]).nullish(),
  speaker: name.nullish(),
  /** Null in a message that is only a picture or a sticker. */
  text: z.string().max(LIMITS.messageChars).nullable(),
});
export type ImportedMessage = z.infer<typeof importedMessage>;

export interface ImportCounts {
  added: number;
  changed: number;
  unchanged: number;
}

export const recallMethods = {
  /** A message is known by its conversation and id, so a second import changes it or leaves it as it is. */
  'memory.import': returns<ImportCounts>()({ messages: z.array(importedMessage).max(RECALL_LIMITS.importMessages) }),
  'memory.imported': returns<{ messages: number; conversations: number }>()({}),
  /** Removes one imported conversation, or with `all`, every one. */
  'memory.removeImported': returns<{ removed: number }>()({
    conversation: name.optional(),
    all: z.boolean().default(false),
  }),
  /** Best first. Nothing in a query is syntax. Private conversations are left out. */
  'memory.search': returns<Hit[]>()({
    query: z.string().max(RECALL_LIMITS.queryChars),
    limit: z.int().min(1).max(1000).default(10),
    kinds: z.array(recallKind).min(1).optional(),
  }),
  /** Looks for an embedding model and sets it to work on what is new. `memory.indexing` events follow it. */
  'memory.index': returns<Indexing>()({}),
};
