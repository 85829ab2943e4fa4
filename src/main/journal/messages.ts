import type { ChatMessage } from '../../contract/conversation.ts';
import type { Clock } from '../system/clock.ts';
import type { HistoryMessage, TextBlock } from './history.ts';
import type { Journal } from './journal.ts';

/** An aside is for the user alone, so unlike a notice it can stand anywhere in the history. */
export type StoredMessage = HistoryMessage | { role: 'aside'; blocks: TextBlock[] };

/** The run that something belongs to. */
export interface RunAddress {
  runId: string;
  conversationId: number;
  sessionKey: string;
}

interface Row {
  id: number;
  runId: string;
  body: string;
  at: number;
}

export const BETWEEN_STEPS = '\n\n';

export const notice = (text: string): HistoryMessage => ({ role: 'notice', blocks: [{ type: 'text', text }] });
export const aside = (text: string): StoredMessage => ({ role: 'aside', blocks: [{ type: 'text', text }] });

export const textOf = (message: StoredMessage, type: 'text' | 'reasoning' = 'text') =>
  message.blocks.map((block) => (block.type === type ? block.text : '')).join('');

function toChatMessage(row: Omit<Row, 'body'>, message: StoredMessage): ChatMessage {
  return {
    ...row,
    role: message.role === 'user' || message.role === 'assistant' ? message.role : 'notice',
    content: textOf(message),
    reasoning: textOf(message, 'reasoning'),
    attachments: (message.role === 'user' && message.attachments) || [],
  };
}

/** The append-only history of every conversation. */
export class Messages {
  readonly #journal: Journal;
  readonly #clock: Clock;

  constructor(journal: Journal, clock: Clock) {
    this.#journal = journal;
    this.#clock = clock;
  }

  append({ conversationId, runId, sessionKey }: RunAddress, message: StoredMessage): number {
    const at = this.#clock.now();
    const { lastInsertRowid } = this.#journal.run(
      'INSERT INTO messages (conversation_id, run_id, role, body, created_at) VALUES (?, ?, ?, ?, ?)',
      ...[conversationId, runId, message.role, JSON.stringify(message), at],
    );
    const id = Number(lastInsertRowid);
    if (message.role !== 'tool') {
      this.#journal.publish('message', { sessionKey, message: toChatMessage({ id, runId, at }, message) });
    }
    return id;
  }

  history(conversationId: number): HistoryMessage[] {
    const sql = "SELECT body FROM messages WHERE conversation_id = ? AND role != 'aside' ORDER BY id";
    return this.#journal.all<Row>(sql, conversationId).map((row) => JSON.parse(row.body));
  }

  last(conversationId: number): { id: number; message: HistoryMessage } | undefined {
    const sql = "SELECT id, body FROM messages WHERE conversation_id = ? AND role != 'aside' ORDER BY id DESC LIMIT 1";
    const row = this.#journal.get<Row>(sql, conversationId);
    return row && { id: row.id, message: JSON.parse(row.body) };
  }

  /** All that the model said in a run. */
  reply(runId: string): string {
    return this.steps(runId).filter(Boolean).join(BETWEEN_STEPS);
  }

  /** What the model said in each step of a run; a step with only calls gives an empty string. */
  steps(runId: string): string[] {
    const sql = "SELECT body FROM messages WHERE run_id = ? AND role = 'assistant' ORDER BY id";
    return this.#journal.all<Row>(sql, runId).map((row) => textOf(JSON.parse(row.body)));
  }

  /** The `limit` messages before `before`, oldest first. A negative limit takes all. */
  page(conversationId: number, limit: number, before = Number.MAX_SAFE_INTEGER): ChatMessage[] {
    const rows = this.#journal.all<Row>(
      `SELECT id, run_id AS runId, body, created_at AS at FROM messages
       WHERE conversation_id = ? AND id < ? AND role != 'tool' ORDER BY id DESC LIMIT ?`,
      ...[conversationId, before, limit],
    );
    return rows.reverse().map(({ body, ...row }) => toChatMessage(row, JSON.parse(body)));
  }
}
