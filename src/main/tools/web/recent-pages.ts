const KEPT_PAGES = 32;
const KEPT_CHARACTERS = 12_000_000;

export interface Page {
  /** Where the redirects ended. */
  url: string;
  text: string;
}

/** The pages that were fetched last, so that reading on neither fetches again nor finds a page that has shifted. */
export class RecentPages {
  readonly #pages = new Map<string, Page>();

  get(conversationId: number, url: string): Page | undefined {
    return this.#pages.get(`${conversationId} ${url}`);
  }

  keep(conversationId: number, askedFor: string, page: Page): void {
    for (const key of [askedFor, page.url].map((url) => `${conversationId} ${url}`)) {
      this.#pages.delete(key);
      this.#pages.set(key, page);
    }
    for (const oldest of this.#pages.keys()) {
      const distinct = [...new Set(this.#pages.values())];
      const characters = distinct.reduce((sum, { text }) => sum + text.length, 0);
      if (distinct.length <= KEPT_PAGES && characters <= KEPT_CHARACTERS) return;
      this.#pages.delete(oldest);
    }
  }
}
