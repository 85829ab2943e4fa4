import { readOnly } from '../database/inspect.ts';
import { characterBoundary, shorten } from '../system/shorten.ts';

const LEAD = 30;

interface Search {
  database: string;
  query: string;
  before: number;
  limit: number;
}

/** Finds the conversations whose title or messages hold every word of the query, newest first. */
export function searchConversations({ database: file, query, before, limit }: Search) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return readOnly(file, (database) => {
    const conversations = database.prepare<[number], { id: number; title: string }>(
      'SELECT id, title FROM conversations WHERE updated_at < ? ORDER BY updated_at DESC',
    );
    const texts = database
      .prepare<[number], string>(
        `SELECT block.value ->> 'text' FROM messages, json_each(body, '$.blocks') block
         WHERE conversation_id = ? AND role IN ('user', 'assistant') AND block.value ->> 'type' = 'text'`,
      )
      .pluck();
    const found: { id: number; snippet: string }[] = [];
    for (const { id, title } of conversations.all(before)) {
      const text = [...texts.all(id), title].join('\n');
      const folded = text.toLowerCase();
      if (!words.every((word) => folded.includes(word))) continue;
      const start = characterBoundary(text, Math.max(0, folded.indexOf(words[0] ?? '') - LEAD));
      if (found.push({ id, snippet: (start ? '…' : '') + shorten(text.slice(start), 120) }) === limit) break;
    }
    return found;
  });
}
