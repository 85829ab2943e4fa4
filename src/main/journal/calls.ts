import { randomUUID } from 'node:crypto';
import type { Chart } from '../../contract/chart.ts';
import type { Call, CallState } from '../../contract/conversation.ts';
import type { Clock } from '../system/clock.ts';
import type { CallBlock, ImageBlock, ResultBlock } from './history.ts';
import type { Journal } from './journal.ts';
import { LAST_MESSAGE, type RunAddress } from './messages.ts';
import { RUN_AND_SIDE_JOBS } from './side-jobs.ts';

export interface CallRecord extends Call {
  conversationId: number;
  sessionKey: string;
  /** The id that the model gave the call. */
  blockId: string;
  input: unknown;
  begun: boolean;
  /** Null until the call has ended. */
  result: ResultBlock | null;
}

export interface CallEnding {
  state: Exclude<CallState, 'pending' | 'waiting' | 'running'>;
  summary: string;
  text: string;
  images?: ImageBlock[];
  /** A list, as JSON. */
  charts?: string;
}

type Row = Omit<CallRecord, 'input' | 'begun' | 'result'> & { input: string; begun: number; result: string | null };

const VIEW = `calls.id, run_id AS runId, message_id AS messageId, tool, verb, object, state, summary,
  json_array_length(charts) AS charts, started_at AS startedAt, ended_at AS endedAt,
  (SELECT c.key FROM side_jobs j JOIN runs r ON r.id = j.run_id JOIN conversations c ON c.id = r.conversation_id
    WHERE j.call_id = calls.id) AS subAgent`;
const RECORD = `SELECT ${VIEW}, conversation_id AS conversationId, key AS sessionKey, block_id AS blockId, input, begun, result
  FROM calls JOIN conversations ON conversations.id = conversation_id`;

const toRecord = (row: Row): CallRecord => ({
  ...row,
  input: JSON.parse(row.input),
  begun: row.begun === 1,
  result: row.result === null ? null : JSON.parse(row.result),
});

/** Every tool call, from the moment that the model makes it to its result. */
export class Calls {
  readonly #journal: Journal;
  readonly #clock: Clock;

  constructor(journal: Journal, clock: Clock) {
    this.#journal = journal;
    this.#clock = clock;
  }

  add(run: RunAddress, messageId: number, block: CallBlock): void {
    const id = randomUUID();
    this.#journal.run(
      `INSERT INTO calls (id, conversation_id, run_id, message_id, block_id, tool, verb, input)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[id, run.conversationId, run.runId, messageId, block.id, block.name, block.name],
      JSON.stringify(block.input ?? {}),
    );
    this.#publish({ id, sessionKey: run.sessionKey });
  }

  find(id: string): CallRecord | undefined {
    const row = this.#journal.get<Row>(`${RECORD} WHERE calls.id = ?`, id);
    return row && toRecord(row);
  }

  chartsOf(id: string): Chart[] {
    return JSON.parse(
      this.#journal.get<{ charts: string }>('SELECT charts FROM calls WHERE id = ?', id)?.charts ?? '[]',
    );
  }

  ofLastMessage(conversationId: number): CallRecord[] {
    const sql = `${RECORD} WHERE conversation_id = ? AND message_id = (SELECT id ${LAST_MESSAGE}) ORDER BY calls.rowid`;
    return this.#journal.all<Row>(sql, conversationId, conversationId).map(toRecord);
  }

  unfinished(runId: string): CallRecord[] {
    return this.#journal.all<Row>(`${RECORD} WHERE run_id = ? AND result IS NULL`, runId).map(toRecord);
  }

  /** `effects` is JSON, and null for a call whose arguments were refused. */
  ofRun(runId: string): (Call & { effects: string | null })[] {
    return this.#journal.all(`SELECT ${VIEW}, effects FROM calls WHERE run_id = ? ORDER BY rowid`, runId);
  }

  running(runId: string): Call | undefined {
    return this.#journal.get(`SELECT ${VIEW} FROM calls WHERE run_id = ? AND state = 'running'`, runId);
  }

  between(conversationId: number, firstMessage: number, lastMessage: number): Call[] {
    return this.#journal.all(
      `SELECT ${VIEW} FROM calls WHERE conversation_id = ? AND message_id BETWEEN ? AND ? ORDER BY message_id, rowid`,
      ...[conversationId, firstMessage, lastMessage],
    );
  }

  /** How many earlier calls of a top run and its sub-agents set out to fetch something. */
  fetchesBefore(call: CallRecord, top: string): number {
    const sql = `SELECT id FROM calls WHERE run_id IN ${RUN_AND_SIDE_JOBS} AND effects LIKE '%"kind":"fetch"%'
      AND rowid < (SELECT rowid FROM calls WHERE id = @id)`;
    return this.#journal.all(sql, { top, id: call.id }).length;
  }

  /** Whether the very same call was cut off earlier in a top run or by its sub-agents, with its outcome unknown. */
  repeatsInterrupted({ tool, input }: CallRecord, top: string): boolean {
    const sql = `SELECT 1 FROM calls WHERE run_id IN ${RUN_AND_SIDE_JOBS} AND state = 'interrupted' AND tool = @tool
      AND input = @input`;
    return this.#journal.get(sql, { top, tool, input: JSON.stringify(input) }) !== undefined;
  }

  /** Records a call that was made through another tool as what it really is. */
  redirect(call: CallRecord, real: { tool: string; input: unknown }): void {
    Object.assign(call, real);
    const sql = 'UPDATE calls SET tool = ?, verb = ?, input = ? WHERE id = ?';
    this.#journal.commitLightly(() =>
      this.#journal.run(sql, real.tool, real.tool, JSON.stringify(real.input), call.id),
    );
  }

  /** The recipients whose last message from these conversations was begun, and then failed or was cut off. */
  sendsInDoubt(conversationIds: number[]): string[] {
    const sql = `SELECT recipient.value AS recipient, state, max(calls.rowid)
      FROM calls, json_each(effects) AS effect, json_each(effect.value, '$.to') AS recipient
      WHERE conversation_id IN (SELECT id.value FROM json_each(?) id)
        AND begun AND result IS NOT NULL AND effect.value ->> 'kind' = 'send' GROUP BY 1`;
    const latest = this.#journal.all<{ recipient: string; state: CallState }>(sql, JSON.stringify(conversationIds));
    return latest.flatMap(({ recipient, state }) => (state === 'done' ? [] : recipient));
  }

  describe(call: CallRecord, plan: { verb: string; object: string; effects: unknown }): void {
    const sql = 'UPDATE calls SET verb = ?, object = ?, effects = ? WHERE id = ?';
    this.#journal.commitLightly(() =>
      this.#journal.run(sql, plan.verb, plan.object, JSON.stringify(plan.effects), call.id),
    );
  }

  move(call: CallRecord, state: 'pending' | 'waiting' | 'running'): void {
    const startedAt = state === 'running' ? this.#clock.now() : null;
    const sql = 'UPDATE calls SET state = ?, started_at = ? WHERE id = ?';
    this.#journal.commitLightly(() => this.#journal.run(sql, state, startedAt, call.id));
    this.#publish(call);
  }

  begin(call: CallRecord): void {
    this.#journal.run('UPDATE calls SET begun = 1 WHERE id = ?', call.id);
  }

  end(call: CallRecord, { state, summary, text, images = [], charts = '[]' }: CallEnding): void {
    const result: ResultBlock = {
      type: 'result',
      callId: call.blockId,
      tool: call.tool,
      text,
      failed: state !== 'done',
      images,
    };
    const sql = 'UPDATE calls SET state = ?, summary = ?, charts = ?, result = ?, ended_at = ? WHERE id = ?';
    this.#journal.run(sql, state, summary, charts, JSON.stringify(result), this.#clock.now(), call.id);
    this.#publish(call);
  }

  #publish({ id, sessionKey }: { id: string; sessionKey: string }) {
    const call = this.#journal.get<Call>(`SELECT ${VIEW} FROM calls WHERE id = ?`, id);
    if (call) this.#journal.publish('call', { sessionKey, call });
  }
}
