import type { RecallKind } from '../../contract/recall.ts';
import type { Store } from './shelves.ts';

/** The model that a search is for. */
export interface Reader {
  agent: string;
  conversationId: number;
  /** The first message of its conversation that it still sees. */
  windowStart: number;
}

/** `thread` is the conversation that the row `id` is part of. */
export type IsHidden = (shelf: RecallKind, thread: number, id: number) => boolean;

/**
 * Nobody recalls a private conversation. A model is also kept from what was set aside, from other agents' memories and
 * from the conversations of other agents that are local only, and is spared what it sees already. The test goes by
 * agent and not by model, since a conversation that is answered locally today may be sent to a cloud tomorrow.
 */
export function hiddenFrom(store: Store, kinds: RecallKind[], reader?: Reader): IsHidden {
  const idsOf = (kind: RecallKind, sql: string, ...values: unknown[]) =>
    new Set(kinds.includes(kind) ? store.all<{ id: number }>(sql, ...values).map(({ id }) => id) : []);
  const secret = idsOf('message', 'SELECT id FROM conversations WHERE private');
  if (!reader) return (shelf, thread) => shelf === 'message' && secret.has(thread);

  const { agent, conversationId, windowStart } = reader;
  const othersMemories = idsOf('memory', 'SELECT id FROM recall_memories WHERE agent != ?', agent);
  const setAside = idsOf('message', 'SELECT id FROM messages WHERE set_aside');
  const local = idsOf(
    'message',
    'SELECT id FROM conversations WHERE agent_id IN (SELECT id FROM agents WHERE local_only AND id != ?)',
    agent,
  );
  return (shelf, thread, id) =>
    shelf === 'message'
      ? secret.has(thread) || local.has(thread) || setAside.has(id) || (thread === conversationId && id >= windowStart)
      : shelf === 'memory' && othersMemories.has(id);
}
