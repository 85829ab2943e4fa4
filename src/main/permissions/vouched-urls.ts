import { setImmediate } from 'node:timers/promises';
import type { Records } from '../journal/records.ts';
import { echoTest, type SentText } from './echoes.ts';
import { urlsTypedIn } from './written-urls.ts';

const URLS_IN_A_MESSAGE = 2000;
/** A few milliseconds' work, between which the main thread is free. */
const URLS_AT_ONCE = 200;

/**
 * The URLs of a conversation that the model did not write, and that therefore carry nothing of what it has read.
 * Delegated work counts as part of its origin here, or one could send a text and the other follow its echo.
 */
export class VouchedUrls {
  readonly #journal: Records['journal'];
  readonly #rootOf: (conversationId: number) => number;
  readonly #familyOf: (rootId: number) => number[];

  constructor({ journal, conversations, scopes }: Records) {
    this.#journal = journal;
    this.#rootOf = (id) => scopes.of(id).rootId;
    this.#familyOf = (id) => [id, ...conversations.delegatedFrom(id)];
  }

  /** Like every URL here, this one is spelled as `webUrl` gives it. */
  has(conversationId: number, url: string): boolean {
    return !!this.#journal.get(
      'SELECT 1 FROM vouched_urls WHERE conversation_id = ? AND url = ?',
      this.#rootOf(conversationId),
      url,
    );
  }

  vouchTyped(conversationId: number, ownersText: string): void {
    this.#add(conversationId, urlsTypedIn(ownersText, URLS_IN_A_MESSAGE));
  }

  /** For links, search results and redirects. A server may keep text and echo it later, so all that was ever sent counts. */
  async vouchFound(conversationId: number, urls: string[]): Promise<void> {
    const isEcho = this.echoesIn(conversationId);
    for (let from = 0; from < urls.length; from += URLS_AT_ONCE) {
      if (from > 0) await setImmediate();
      const ownLinks = urls.slice(from, from + URLS_AT_ONCE).filter((url) => !isEcho(url));
      this.#add(conversationId, ownLinks);
    }
  }

  /** Tells the URLs that repeat what the model has sent so far. A fragment counts as a query. */
  echoesIn(conversationId: number): (url: string) => boolean {
    const rootId = this.#rootOf(conversationId);
    const isEcho = echoTest(this.#sentByModel(rootId), (name) => this.#ownerTyped(rootId, name));
    return (url) => isEcho(url.replace('#', url.split('#')[0]?.includes('?') ? '&' : '?'));
  }

  /** Read from the effects, which hold what was really sent; the arguments may have been repaired since. */
  #sentByModel(rootId: number): SentText[] {
    const sent = this.#journal.all<{ effect: string }>(
      `SELECT DISTINCT value AS effect FROM calls, json_each(effects)
       WHERE conversation_id IN (SELECT id.value FROM json_each(?) id) AND tool IN ('web_search', 'web_fetch', 'browser') AND begun
       AND value ->> 'kind' IN ('search', 'fetch', 'page') AND value ->> 'vouched' IS NOT 1`,
      JSON.stringify(this.#familyOf(rootId)),
    );
    return sent
      .map(({ effect }) => JSON.parse(effect))
      .map((each) => (each.kind === 'page' ? { url: `${each.site}/?=${encodeURIComponent(each.text)}` } : each));
  }

  #ownerTyped(conversationId: number, name: string): boolean {
    return !!this.#journal.get(
      `SELECT 1 FROM messages, json_each(body, '$.blocks') WHERE conversation_id = ? AND role = 'user'
       AND value ->> 'type' = 'text' AND instr(lower(value ->> 'text'), lower(?))`,
      conversationId,
      name,
    );
  }

  #add(conversationId: number, urls: string[]) {
    if (urls.length === 0) return;
    this.#journal.run(
      'INSERT OR IGNORE INTO vouched_urls SELECT ?, value FROM json_each(?)',
      this.#rootOf(conversationId),
      JSON.stringify(urls),
    );
  }
}
