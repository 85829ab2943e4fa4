import type { Hit, RecallKind } from '../../contract/recall.ts';
import type { Ranked, Ranking } from './rank.ts';
import { type Reader, SHELVES, type Store } from './shelves.ts';

/** What a model may not be shown, or sees already. The owner, who is no reader, sees everything. */
export function hiddenFrom(store: Store, kinds: RecallKind[], reader?: Reader): Ranking['isHidden'] {
  if (!reader) return () => false;
  const threads = new Map<string, Set<number>>();
  for (const kind of kinds) {
    const { hidden } = SHELVES[kind];
    if (hidden) threads.set(kind, new Set(store.all<{ id: number }>(hidden, reader).map((row) => row.id)));
  }
  return (shelf, thread, id) =>
    Boolean(threads.get(shelf)?.has(thread)) ||
    (shelf === 'message' && thread === reader.conversationId && id >= reader.windowStart);
}

/** Leaves out rows that have just been deleted, and the copies that a branch of a conversation holds. */
export function readHits(store: Store, ranked: Ranked[], limit: number): Hit[] {
  const hits = new Map<string, Hit>();
  for (const { shelf, id, score } of ranked) {
    if (hits.size === limit) break;
    const { text, hit: columns } = SHELVES[shelf];
    const hit = store.get<Hit>(`SELECT ${text} AS text, ${columns} WHERE e.id = ?`, id);
    if (!hit) continue;
    const identity = shelf === 'message' ? `${hit.time} ${hit.speaker} ${hit.text}` : `${shelf} ${id}`;
    if (!hits.has(identity)) hits.set(identity, { ...hit, kind: shelf as RecallKind, score });
  }
  return [...hits.values()];
}
