import type { Draft } from '../../contract/schedules.ts';
import type { SecretName } from '../../contract/settings.ts';
import type { Shelf } from '../memory/files/layout.ts';

/** Null is the user's main assistant, whose things become the shared ones. Any other becomes an agent. */
export type Owner = { id: string; name: string } | null;

export type Variables = Record<string, string | undefined>;

export interface MemoryFile {
  file: string;
  shelf: Omit<Shelf, 'agent'>;
  text: string;
}

/** One thing in another program's folder, in Yabby's terms. Its kind and `id` tell it from the others there. */
export type Belonging = { id: string; name: string; owner?: Owner } & (
  | { kind: 'key'; key: SecretName; value: string }
  | { kind: 'server'; config: unknown }
  | { kind: 'instructions'; text: string }
  | { kind: 'memory'; files: MemoryFile[] }
  | { kind: 'skill'; folder: string; on: boolean; mainKey?: string; variables?: Variables }
  | { kind: 'schedule'; draft: Draft; notes: string[] }
  | { kind: 'schedule'; checklist: string }
);
