import type { Journal } from '../journal/journal.ts';
import type { Redactor } from '../secrets/redactor.ts';
import type { Clock } from '../system/clock.ts';
import type { Incoming } from './channel.ts';

export interface Received extends Pick<Incoming, 'id' | 'text' | 'forwarded' | 'quoted' | 'files'> {
  position: number;
  /** The sender's name. */
  from: string;
  byOwner: boolean;
  /** It may have been acted on, before a crash or after a restored backup was made, and is not acted on again. */
  begun?: boolean;
}

/** Messages from chats, from before they are acknowledged until a conversation has taken them. */
export class ChatInbox {
  readonly #with: { journal: Journal; redactor: Redactor; clock: Clock };

  constructor(dependencies: { journal: Journal; redactor: Redactor; clock: Clock }) {
    this.#with = dependencies;
  }

  /** Returns its position, or nothing if it has come before. */
  add(chat: string, message: Incoming, byOwner: boolean): number | undefined {
    const { clock, journal, redactor } = this.#with;
    const { id, sender, forwarded, files } = message;
    const words = redactor.redactAll({ text: message.text, quoted: message.quoted, from: sender.name });
    const { changes, lastInsertRowid } = journal.run(
      'INSERT OR IGNORE INTO chat_inbox (chat, address, message_id, body, received_at) VALUES (?, ?, ?, ?, ?)',
      ...[chat, message.chat.address, id, JSON.stringify({ id, ...words, forwarded, files, byOwner }), clock.now()],
    );
    return changes ? Number(lastInsertRowid) : undefined;
  }

  waiting(chat: string): Received[] {
    const sql = `SELECT position, body FROM chat_inbox INDEXED BY chat_inbox_waiting
      WHERE chat = ? AND body IS NOT NULL ORDER BY position`;
    const rows = this.#with.journal.all<{ position: number; body: string }>(sql, chat);
    return rows.map(({ position, body }) => ({ ...JSON.parse(body), position }));
  }

  countWaiting(chat: string): number {
    const sql =
      'SELECT count(*) AS count FROM chat_inbox INDEXED BY chat_inbox_waiting WHERE chat = ? AND body IS NOT NULL';
    return this.#with.journal.get<{ count: number }>(sql, chat)?.count ?? 0;
  }

  begin({ position }: Received): void {
    const sql = "UPDATE chat_inbox SET body = json_set(body, '$.begun', json('true')) WHERE position = ?";
    this.#with.journal.run(sql, position);
  }

  settle(messages: { position: number }[], runId: string | null = null): void {
    const sql = 'UPDATE chat_inbox SET body = NULL, run_id = ? WHERE position IN (SELECT value FROM json_each(?))';
    this.#with.journal.run(sql, runId, JSON.stringify(messages.map(({ position }) => position)));
  }

  /** The last message from a chat that a run took. That chat gets its reply. */
  behind(runId: string): { chat: string; messageId: string } | undefined {
    const sql = 'SELECT chat, message_id AS messageId FROM chat_inbox WHERE run_id = ? ORDER BY position DESC LIMIT 1';
    return this.#with.journal.get(sql, runId);
  }

  expire(before: number): void {
    const sql = `DELETE FROM chat_inbox WHERE body IS NULL AND received_at < ?
      AND NOT EXISTS (SELECT 1 FROM runs WHERE id = run_id AND ended_at IS NULL)`;
    this.#with.journal.run(sql, before);
  }
}
