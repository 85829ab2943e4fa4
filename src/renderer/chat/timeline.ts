import { type Call, type ChatMessage, isActive, type Run } from '../../contract/conversation.ts';
import type { Chat } from '../state/state.ts';

export type Entry = { key: string; setAside?: boolean } & (
  | { kind: 'user' | 'notice' | 'aside' | 'summary'; message: ChatMessage }
  | { kind: 'reasoning'; text: string }
  | { kind: 'reply'; text: string; isStreaming: boolean }
  | { kind: 'tools'; calls: Call[] }
  | { kind: 'ending'; run: Run; reply: string; last: ChatMessage | undefined }
);

/** It holds a schedule's result, so it took no time here and cannot be answered again. */
const onlyDelivers = ({ origin, model, state }: Run) => origin === 'copy' && !model && state === 'completed';

/**
 * Lays a conversation out. Each run has one block of reasoning before its first reply, one card of tools after the
 * last message that called any, and an ending.
 */
export function timeline({
  messages,
  calls,
  runs,
  draft,
}: Pick<Chat, 'messages' | 'calls' | 'runs' | 'draft'>): Entry[] {
  const active = runs.find((run) => isActive(run.state));
  const streaming: ChatMessage | null =
    draft && active
      ? { ...draft, id: -1, runId: active.id, role: 'assistant', attachments: [], setAside: false, at: Infinity }
      : null;
  const all = streaming ? [...messages, streaming] : messages;
  const callsOf = Map.groupBy(calls, (call) => call.runId);
  const spokenIn = Map.groupBy(
    all.filter(({ role }) => role === 'user' || role === 'assistant'),
    (message) => message.runId,
  );
  const repliesOf = (runId: string) => spokenIn.get(runId)?.filter(({ role }) => role === 'assistant') ?? [];
  const joined = (runId: string, part: 'content' | 'reasoning') =>
    repliesOf(runId)
      .flatMap((reply) => reply[part].trim() || [])
      .join('\n\n');

  const entries: Entry[] = [];
  const unended = new Set(
    runs.filter((run) => !onlyDelivers(run)).toSorted((one, other) => one.startedAt - other.startedAt),
  );
  function end(isDue: (run: Run) => boolean) {
    for (const run of [...unended].filter(isDue)) {
      unended.delete(run);
      const last = spokenIn.get(run.id)?.at(-1);
      entries.push({
        kind: 'ending',
        key: `ending ${run.id}`,
        run,
        last,
        // What a run changed stays in sight, since setting it aside undid nothing.
        setAside: last?.setAside && !run.changes,
        reply: run === active ? '' : joined(run.id, 'content'),
      });
    }
  }

  for (const [place, message] of all.entries()) {
    const { id, runId, role, content, setAside, delivery } = message;
    end((run) => run !== active && !spokenIn.has(run.id) && run.id !== runId && run.startedAt <= message.at);
    const key = `message ${id}`;
    if (delivery && role === 'aside') entries.push({ kind: 'reply', key, text: content, isStreaming: false, setAside });
    if (!delivery && role !== 'assistant') entries.push({ kind: role, key, message, setAside });
    const reasoning = repliesOf(runId)[0] === message && joined(runId, 'reasoning');
    if (reasoning) entries.push({ kind: 'reasoning', key: `reasoning ${runId}`, text: reasoning, setAside });
    if (role === 'assistant' && content.trim()) {
      // Named after the message before it, so that a streamed reply keeps its place on the page once it is stored.
      entries.push({
        kind: 'reply',
        key: `after ${all[place - 1]?.id}`,
        text: content,
        isStreaming: message === streaming,
        setAside,
      });
    }
    const made = callsOf.get(runId);
    if (made?.at(-1)?.messageId === id) entries.push({ kind: 'tools', key: `tools ${runId}`, calls: made, setAside });
    end((run) => run !== active && spokenIn.get(run.id)?.at(-1) === message);
  }
  end(() => true);
  return entries;
}

/** Gathers each stretch of entries that an edit or a retry set aside. */
export function foldSetAside(entries: Entry[]): (Entry | Entry[])[] {
  const folded: (Entry | Entry[])[] = [];
  for (const entry of entries) {
    const last = folded.at(-1);
    if (entry.setAside && Array.isArray(last)) last.push(entry);
    else folded.push(entry.setAside ? [entry] : entry);
  }
  return folded;
}
