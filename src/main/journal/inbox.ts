import type { QueuedMessage } from '../../contract/conversation.ts';
import type { HistoryMessage } from './history.ts';
import type { Journal } from './journal.ts';
import { type RunAddress, textOf } from './messages.ts';

/** Messages that are accepted, but may not join the history until the present step has ended. */
export class Inbox {
  readonly #journal: Journal;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  /** The run that took the message with this id, if one did. */
  acceptedBy(conversationId: number, id: string): string | undefined {
    const sql = 'SELECT run_id FROM inbox WHERE conversation_id = ? AND id = ?';
    return this.#journal.get<{ run_id: string }>(sql, conversationId, id)?.run_id;
  }

  add(run: RunAddress, id: string, message: HistoryMessage): void {
    const sql = 'INSERT INTO inbox (conversation_id, id, run_id, body) VALUES (?, ?, ?, ?)';
    this.#journal.run(sql, run.conversationId, id, run.runId, JSON.stringify(message));
    this.#publish(run);
  }

  /** What the user wrote, without the host's notices. */
  queued(conversationId: number): QueuedMessage[] {
    return this.#waiting(conversationId)
      .filter(({ message }) => message.role === 'user')
      .map(({ id, message }) => ({ id, content: textOf(message) }));
  }

  isEmpty(conversationId: number): boolean {
    return this.#waiting(conversationId).length === 0;
  }

  /** Call it in the commit that appends the messages to the history. */
  take(run: RunAddress): HistoryMessage[] {
    const waiting = this.#waiting(run.conversationId);
    if (waiting.length === 0) return [];
    const sql = 'UPDATE inbox INDEXED BY inbox_waiting SET body = NULL WHERE conversation_id = ? AND body IS NOT NULL';
    this.#journal.run(sql, run.conversationId);
    this.#publish(run);
    return waiting.map(({ message }) => message);
  }

  #waiting(conversationId: number) {
    const sql = 'SELECT id, body FROM inbox WHERE conversation_id = ? AND body IS NOT NULL ORDER BY position';
    const rows = this.#journal.all<{ id: string; body: string }>(sql, conversationId);
    return rows.map(({ id, body }) => ({ id, message: JSON.parse(body) as HistoryMessage }));
  }

  #publish({ sessionKey, conversationId }: RunAddress) {
    this.#journal.publish('queue', { sessionKey, queued: this.queued(conversationId) });
  }
}
