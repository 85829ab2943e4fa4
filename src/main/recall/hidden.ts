import type { RecallKind } from '../../contract/recall.ts';
import type { MemoryView } from '../journal/scopes.ts';
import type { Store } from './shelves.ts';

/** The model that a search is for. */
export interface Reader extends MemoryView {
  conversationId: number;
  /** The first message of its conversation that it still sees. */
  windowStart: number;
}

/** `thread` is the conversation that the row `id` is part of. */
export type IsHidden = (shelf: RecallKind, thread: number, id: number) => boolean;

/**
 * Nobody recalls a private conversation. A model is also kept from whatever lies outside its view, from what was set
 * aside, from delegated work and from the conversations of other agents that are local only or keep to themselves, and
 * is spared what it sees already. The test goes by agent and not by model, since a conversation that is answered locally
 * today may be sent to a cloud tomorrow.
 */
export function hiddenFrom(store: Store, kinds: RecallKind[], reader?: Reader): IsHidden {
  const idsOf = (kind: RecallKind, sql: string, ...values: unknown[]) =>
    new Set(kinds.includes(kind) ? store.all<{ id: number }>(sql, ...values).map(({ id }) => id) : []);
  const secret = idsOf('message', 'SELECT id FROM conversations WHERE private');
  if (!reader) return (shelf, thread) => shelf === 'message' && secret.has(thread);

  const { conversationId, windowStart } = reader;
  const view = { circle: reader.circle, agent: reader.agent, shared: Number(reader.shared) };
  const othersMemories = idsOf(
    'memory',
    'SELECT id FROM recall_memories WHERE circle IS NOT @circle OR iif(agent IS NULL, NOT @shared, agent IS NOT @agent)',
    view,
  );
  const setAside = idsOf('message', 'SELECT id FROM messages WHERE set_aside');
  // What may be seen, so that a conversation which starts during the search is hidden.
  const open = idsOf(
    'message',
    `SELECT c.id FROM conversations c JOIN agents ON agents.id = agent_id
     WHERE parent_id IS NULL AND iif(@circle IS NULL, reach != 'guests', reach = 'guests' AND circle = @circle)
       AND (agent_id IS @agent OR (@shared AND NOT local_only AND (memory = 'shared' OR @circle IS NOT NULL)))`,
    view,
  );
  const seesImports = reader.shared && reader.circle === null;
  return (shelf, thread, id) => {
    if (shelf !== 'message') return shelf === 'memory' ? othersMemories.has(id) : !seesImports;
    return (
      secret.has(thread) || setAside.has(id) || (thread === conversationId ? id >= windowStart : !open.has(thread))
    );
  };
}
