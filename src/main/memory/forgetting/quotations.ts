import type { Hit } from '../../../contract/recall.ts';
import type { Journal } from '../../journal/journal.ts';

type Quoted = Pick<Hit, 'kind' | 'id' | 'sessionKey' | 'conversation'>;

const texts = (rows: { text: string }[]) => rows.map(({ text }) => text);

/** Notes that a search showed a model this line of a message, so that deleting the message can take the copy too. */
export function noteQuotation(journal: Journal, { kind, id, sessionKey, conversation }: Quoted, line: string): void {
  if (kind === 'message') {
    journal.run(
      'INSERT OR IGNORE INTO quotations SELECT id, ?, ? FROM conversations WHERE key = ?',
      id,
      line,
      sessionKey,
    );
  } else {
    const sql = 'INSERT OR IGNORE INTO import_quotations SELECT id, ? FROM imported_conversations WHERE name = ?';
    journal.run(sql, line, conversation);
  }
}

export const quotedOfConversation = (journal: Journal, id: number) =>
  texts(journal.all('SELECT text FROM quotations WHERE conversation_id = ?', id));

/** With no name, of every imported conversation. */
export function quotedOfImport(journal: Journal, name?: string | number): string[] {
  const sql = `SELECT text FROM import_quotations JOIN imported_conversations c ON c.id = conversation
    WHERE :name IS NULL OR name = :name`;
  return texts(journal.all(sql, { name: name ?? null }));
}
