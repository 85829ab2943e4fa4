import { setImmediate } from 'node:timers/promises';
import type { Forgotten } from '../../../contract/memory.ts';
import type { Records } from '../../journal/records.ts';
import type { Recall } from '../../recall/recall.ts';
import { background } from '../../system/background.ts';
import type { Paths } from '../../system/paths.ts';
import { takingTurns } from '../../system/turns.ts';
import type { Memories } from '../memories.ts';
import { Eraser } from './eraser.ts';
import type * as jobs from './search.worker.ts';
import { erasedColumns, type Table, TRACES, type TraceRow } from './traces.ts';

type Parts = Records & { memories: Memories; recall: Recall; paths: Paths };

/** For a plain UNION, SQLite reads whole indexes to spare itself a sort. */
const RECENT_RUNS = `(SELECT id FROM runs WHERE ended_at IS NULL UNION ALL SELECT value FROM json_each(@going)
  UNION ALL SELECT run_id FROM messages WHERE id > @lastMessage)`;

/** What may have changed while the thread read: newer messages, and all of the runs that were going. */
const RECENT: Record<Table, string> = {
  messages: 'id > @lastMessage',
  inbox: 'body IS NOT NULL',
  calls: `run_id IN ${RECENT_RUNS}`,
  approvals: `run_id IN ${RECENT_RUNS}`,
  runs: `id IN ${RECENT_RUNS}`,
  conversations: `id IN (SELECT conversation_id FROM runs WHERE id IN ${RECENT_RUNS})`,
  confirmed_items: `call_id IN (SELECT id FROM calls WHERE run_id IN ${RECENT_RUNS})`,
  alerts: 'TRUE',
  schedules: 'TRUE',
  occurrences: `run_id IN ${RECENT_RUNS}`,
  chat_inbox: 'body IS NOT NULL',
  outbox: "state != 'sent' OR card IS NOT NULL",
  tasks: `id IN (SELECT task FROM task_runs WHERE run_id IN ${RECENT_RUNS})`,
  task_messages: `task IN (SELECT task FROM task_runs WHERE run_id IN ${RECENT_RUNS})`,
  task_posts: 'TRUE',
  imported_messages: 'FALSE',
  import_quotations: 'FALSE',
  prefixes: `hash IN (SELECT prefix_hash FROM conversations JOIN runs ON conversations.id = conversation_id WHERE runs.id IN ${RECENT_RUNS})`,
};

type Source = { id: number; key: string; title: string };

const SOURCES = `SELECT id, key, title FROM conversations WHERE id IN (
  SELECT conversation_id FROM memory_versions WHERE memory_id IN (SELECT value FROM json_each(?))
  UNION ALL SELECT conversation_id FROM messages WHERE id IN (SELECT value FROM json_each(?)))`;

const TYPED_URLS = `DELETE FROM vouched_urls WHERE conversation_id IN
  (SELECT conversation_id FROM messages WHERE id IN (SELECT value FROM json_each(?))) AND instr(?, rtrim(url, '/'))`;

const ROWS_AT_ONCE = 200;

/** The one exception to append-only history. */
export class Forgetting {
  readonly #with: Parts;
  readonly #jobs = background<typeof jobs>('memory/forgetting/search');
  readonly #inTurn = takingTurns();

  constructor(parts: Parts) {
    this.#with = parts;
  }

  /** Removes memories, with every version and every copy. They go last, so a crash cannot orphan a copy. */
  forget(asked: number[]): Promise<Forgotten> {
    const { journal, memories } = this.#with;
    const withRetellings = () => [...asked, ...memories.rows.retelling(asked)];
    const remove = (typed: number[]) => {
      const ids = withRetellings();
      const sources = journal.all<Source>(SOURCES, JSON.stringify(ids), JSON.stringify(typed));
      for (const { id } of sources) journal.run('INSERT OR IGNORE INTO forgotten_in VALUES (?)', id);
      memories.rows.delete(ids);
      return { conversations: sources.map(({ key, title }) => ({ key, title })) };
    };
    return this.#inTurn(() => this.#erase(() => memories.rows.wordings(withRetellings()), remove));
  }

  /** Erases what searches quoted of something. Call it before that is deleted. */
  async withdraw(quoted: () => string[]): Promise<void> {
    if (quoted().length > 0) await this.#inTurn(() => this.#erase(quoted, () => null));
  }

  /** A thread that is ended inside SQLite can take the process with it. */
  close(): Promise<void> {
    return this.#inTurn(() => this.#jobs.close());
  }

  async #erase<Value>(textsNow: () => string[], alongside: (typed: number[]) => Value): Promise<Value> {
    const { journal, paths, recall, runs } = this.#with;
    const texts = textsNow();
    const lastMessage = journal.get<{ id: number | null }>('SELECT max(id) AS id FROM messages')?.id ?? 0;
    const going = runs.active().map(({ runId }) => runId);
    const { rowids, typed } = await this.#jobs.run('findTraces', { paths, texts });
    // A quotation may start or end in the middle of a copy, so it goes whole.
    const holders = JSON.stringify(rowids.messages);
    const quotations = 'FROM quotations WHERE message_id IN (SELECT value FROM json_each(?))';
    const sought = new Set(texts);
    const missedNow = () => {
      const quoted = journal.all<{ text: string }>(`SELECT text ${quotations}`, holders).map(({ text }) => text);
      return [...textsNow(), ...quoted].filter((text) => !sought.has(text));
    };
    const eraser = new Eraser(texts);
    let missed = missedNow();
    if (missed.length === 0 && (rowids.messages?.length ?? 0) > ROWS_AT_ONCE) {
      rowids.messages = await this.#eraseAhead(rowids.messages ?? [], new Set(typed), eraser);
      missed = missedNow();
    }
    if (missed.length > 0) return this.#erase(() => [...textsNow(), ...texts, ...missed], alongside);

    const value = journal.commit(() => {
      for (const table of Object.keys(TRACES) as Table[]) {
        const sql = `SELECT rowid AS rowid, ${TRACES[table].columns} FROM ${table} WHERE rowid IN
          (SELECT value FROM json_each(@found) UNION ALL SELECT rowid FROM ${table} WHERE ${RECENT[table]})`;
        const rows = journal.all<TraceRow>(sql, {
          found: JSON.stringify(rowids[table]),
          lastMessage,
          going: JSON.stringify(going),
        });
        for (const row of rows) this.#rewrite(table, row, eraser);
      }
      journal.run(`DELETE ${quotations}`, holders);
      journal.run(TYPED_URLS, JSON.stringify(typed), texts.join(' '));
      journal.publish('stale', { topic: 'history' });
      return alongside(typed);
    });
    await recall.purge();
    return value;
  }

  /**
   * Erases many messages in small commits, and returns those that it left. A message that was typed or quoted waits for
   * the last commit, since after a crash nothing else would tell what has to go with it.
   */
  async #eraseAhead(ids: number[], typed: Set<number>, eraser: Eraser): Promise<number[]> {
    const { journal } = this.#with;
    const sql = `SELECT id AS rowid, body FROM messages WHERE id IN
      (SELECT value FROM json_each(?)) AND id NOT IN (SELECT message_id FROM quotations)`;
    const left = new Set(ids);
    for (let at = 0; at < ids.length; at += ROWS_AT_ONCE) {
      const some = ids.slice(at, at + ROWS_AT_ONCE).filter((id) => !typed.has(id));
      journal.commitLightly(() => {
        for (const row of journal.all<TraceRow>(sql, JSON.stringify(some))) {
          this.#rewrite('messages', row, eraser);
          left.delete(row.rowid);
        }
      });
      await setImmediate();
    }
    return [...left];
  }

  #rewrite(table: Table, row: TraceRow, eraser: Eraser): void {
    const { conversations, journal } = this.#with;
    const changes = erasedColumns(table, row, eraser);
    if (changes.length > 0 && table === 'prefixes') {
      // Its conversations get a new one with their next request.
      const sql =
        'UPDATE conversations SET prefix_hash = NULL WHERE prefix_hash = (SELECT hash FROM prefixes WHERE rowid = ?)';
      journal.run(sql, row.rowid);
      journal.run('DELETE FROM prefixes WHERE rowid = ?', row.rowid);
    }
    for (const [column, value] of changes)
      journal.run(`UPDATE ${table} SET ${column} = ? WHERE rowid = ?`, value, row.rowid);
    if (changes.length > 0 && table === 'conversations') conversations.publish(row.rowid);
  }
}
