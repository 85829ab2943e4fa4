import type { Journal } from '../journal/journal.ts';
import { urlsTypedIn } from './written-urls.ts';

const URLS_IN_A_MESSAGE = 2000;

/** The URLs of a conversation that the model did not write, and that therefore carry nothing of what it has read. */
export class VouchedUrls {
  readonly #journal: Journal;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  has(conversationId: number, url: string): boolean {
    return !!this.#journal.get('SELECT 1 FROM vouched_urls WHERE conversation_id = ? AND url = ?', conversationId, url);
  }

  vouchTyped(conversationId: number, ownersText: string): void {
    this.#add(conversationId, urlsTypedIn(ownersText, URLS_IN_A_MESSAGE));
  }

  #add(conversationId: number, urls: string[]) {
    if (urls.length === 0) return;
    this.#journal.run(
      'INSERT OR IGNORE INTO vouched_urls SELECT ?, value FROM json_each(?)',
      conversationId,
      JSON.stringify(urls),
    );
  }
}
