import { randomUUID } from 'node:crypto';
import type { Journal } from './journal.ts';

interface Row {
  id: number;
  runId: string;
  role: string;
  body: string;
  at: number;
  hasCalls: number;
}

/**
 * Copies a conversation's messages up to and with `lastId`, with their runs and calls, to a new conversation. What they
 * cost and changed stays with the original. Call it in a commit. Returns the id of the last run that it made.
 */
export function copyHistory(journal: Journal, fromId: number, toId: number, lastId: number): string {
  const rows = journal.all<Row>(
    `SELECT id, run_id AS runId, role, body, created_at AS at,
       id IN (SELECT message_id FROM calls WHERE conversation_id = @fromId) AS hasCalls
     FROM messages WHERE conversation_id = @fromId AND NOT set_aside ORDER BY id`,
    { fromId },
  );
  // A call is never parted from its result.
  const at = rows.findIndex((row) => row.id === lastId);
  const next = rows.findIndex((row, index) => index > at && row.role !== 'aside');
  const copied = rows.slice(0, (rows[next]?.role === 'tool' ? next : at) + 1);

  const runIds = new Map<string, string>();
  const ids: { old: number; copy: number }[] = [];
  let runId = '';
  for (const row of copied) {
    runId = runIds.get(row.runId) ?? copyRun(journal, row.runId, toId);
    runIds.set(row.runId, runId);
    // Only a key is written with bare quotes: in a text they are escaped.
    let body = row.body.replaceAll(`"image":"${fromId}-`, `"image":"${toId}-`);
    if (row.role === 'summary') {
      const summary = JSON.parse(body);
      summary.keptFrom = ids.find(({ old }) => old >= summary.keptFrom)?.copy ?? (ids.at(-1)?.copy ?? 0) + 1;
      body = JSON.stringify(summary);
    }
    const { lastInsertRowid } = journal.run(
      'INSERT INTO messages (conversation_id, run_id, role, body, created_at) VALUES (?, ?, ?, ?, ?)',
      ...[toId, runId, row.role, body, row.at],
    );
    ids.push({ old: row.id, copy: Number(lastInsertRowid) });
    if (!row.hasCalls) continue;
    const columns =
      'block_id, tool, input, verb, object, effects, state, begun, summary, charts, result, started_at, ended_at';
    journal.run(
      `INSERT INTO calls (id, conversation_id, run_id, message_id, ${columns})
       SELECT lower(hex(randomblob(16))), ?, ?, ?, ${columns} FROM calls WHERE conversation_id = ? AND message_id = ? ORDER BY rowid`,
      ...[toId, runId, lastInsertRowid, fromId, row.id],
    );
  }
  return runId;
}

function copyRun(journal: Journal, runId: string, conversationId: number): string {
  const id = randomUUID();
  const columns = 'state, model, problem, context_tokens, context_window, started_at, ended_at';
  journal.run(
    `INSERT INTO runs (id, conversation_id, origin, ${columns}) SELECT ?, ?, 'copy', ${columns} FROM runs WHERE id = ?`,
    ...[id, conversationId, runId],
  );
  return id;
}
