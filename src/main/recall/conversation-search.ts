import { characterBoundary, shorten } from '../system/shorten.ts';
import { eachPlace } from './query.ts';
import type { ShelfIndex } from './shelf-index.ts';
import { SHELVES, type Store } from './shelves.ts';
import { fold, type Token, termOf, tokensOf } from './terms.ts';

const MOST_WORDS = 30;
const SNIPPET_CHARS = 120;
const LEAD_CHARS = 30;

export interface ConversationSearch {
  query: string;
  /** The `updatedAt` of the last conversation seen. */
  before: number;
  limit: number;
}

/** The part of a message around the first word that it has. A title is often a message's first line, which is skipped. */
function snippetOf(message: string, title: string, tokens: Token[]): string {
  const line = message.trim().replace(/\s+/g, ' ');
  const titled = title.replace(/…?( \(branch\))*$/, '');
  const text = line.startsWith(titled) ? line.slice(titled.length).trim() : line;
  const folded = fold(text);
  const spellings = [...tokens.map((token) => token.text), ...tokens.map(termOf)];
  const at = spellings.map((spelling) => folded.indexOf(spelling)).find((index) => index >= 0);
  if (at === undefined && text !== line) return '';
  const start = characterBoundary(text, Math.max(0, (at ?? 0) - LEAD_CHARS));
  return (start || text !== line ? '…' : '') + shorten(text.slice(start), SNIPPET_CHARS);
}

/** The conversations whose title and messages have every word, or a word that starts so, newest first. */
export function findConversations(store: Store, messages: ShelfIndex, titles: ShelfIndex, search: ConversationSearch) {
  const distinct = new Map(tokensOf(search.query).map((token) => [token.text, token]));
  const tokens = [...distinct.values()].sort((one, other) => other.text.length - one.text.length).slice(0, MOST_WORDS);
  if (tokens.length === 0) return [];

  // One bit for each word.
  const inMessage = new Uint32Array(messages.size);
  const newest = store.get<{ id: number | null }>('SELECT max(id) AS id FROM conversations')?.id ?? 0;
  const inConversation = new Uint32Array(newest + 1);
  for (const [index, token] of tokens.entries()) {
    for (const shelf of [messages, titles]) {
      const found =
        token.type === 'word'
          ? [...shelf.findStarting(token.text), ...shelf.find(termOf(token))]
          : shelf.find(token.text);
      eachPlace(found, (place) => {
        const id = shelf.threads[place] as number;
        inConversation[id] = (inConversation[id] as number) | (1 << index);
        if (shelf === messages) inMessage[place] = (inMessage[place] as number) | (1 << index);
      });
    }
  }

  const matching: number[] = [];
  for (const [id, bits] of inConversation.entries()) if (bits === 2 ** tokens.length - 1) matching.push(id);
  const page = store.all<{ id: number; title: string }>(
    `SELECT id, title FROM conversations WHERE id IN (SELECT value FROM json_each(?)) AND updated_at < ?
       AND parent_id IS NULL     ORDER BY updated_at DESC LIMIT ?`,
    ...[JSON.stringify(matching), search.before, search.limit],
  );

  // The message with the most words, the longer ones counting for more. The runner-up stands in if that is the title.
  const places = new Map(page.map(({ id }) => [id, [] as number[]]));
  for (let place = 0; place < messages.size; place++) {
    if (inMessage[place]) places.get(messages.threads[place] as number)?.push(place);
  }
  const worth = (place: number) =>
    tokens.reduce((sum, token, index) => sum + (((inMessage[place] as number) >> index) & 1) * token.text.length, 0);
  return page.map(({ id, title }) => {
    const best = (places.get(id) ?? []).slice(-200).sort((one, other) => worth(other) - worth(one));
    const sql = `SELECT ${SHELVES.message.text} AS text FROM messages e WHERE id = ?`;
    const snippetAt = (place: number) =>
      snippetOf(store.get<{ text: string }>(sql, messages.ids[place])?.text ?? '', title, tokens);
    return { id, snippet: best.slice(0, 3).map(snippetAt).find(Boolean) };
  });
}
