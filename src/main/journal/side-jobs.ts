import type { Journal } from './journal.ts';

interface Address {
  runId: string;
  conversationId: number;
}

/** The ids of a top run, `@top`, and of all its sub-agents' runs. */
export const RUN_AND_SIDE_JOBS = '(SELECT @top UNION ALL SELECT run_id FROM side_jobs WHERE top_run_id = @top)';

/** A side job is a sub-agent's run that a call waits for. The top run answers for its questions, changes and cost. */
export class SideJobs {
  readonly #journal: Journal;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  add(runId: string, caller: Address & { callId: string }): void {
    const top = this.topOf(caller);
    this.#journal.run(
      'INSERT INTO side_jobs (run_id, call_id, top_run_id, top_conversation_id, depth) VALUES (?, ?, ?, ?, ?)',
      ...[runId, caller.callId, top.runId, top.conversationId, top.depth + 1],
    );
  }

  /** A run that is no side job is its own top, at depth 0. */
  topOf({ runId, conversationId }: Address): Address & { depth: number } {
    const sql =
      'SELECT top_run_id AS runId, top_conversation_id AS conversationId, depth FROM side_jobs WHERE run_id = ?';
    return this.#journal.get(sql, runId) ?? { runId, conversationId, depth: 0 };
  }

  countUnder(topRunId: string): number {
    return this.#journal.all('SELECT 1 FROM side_jobs WHERE top_run_id = ?', topRunId).length;
  }

  startedBy(callId: string): boolean {
    return this.#journal.get('SELECT 1 FROM side_jobs WHERE call_id = ?', callId) !== undefined;
  }

  /** The conversations of the jobs that a run's calls started, and that have not ended. */
  leftBy(runId: string): number[] {
    const sql = `SELECT runs.conversation_id AS id FROM calls JOIN side_jobs job ON call_id = calls.id
      JOIN runs ON runs.id = job.run_id WHERE calls.run_id = ? AND runs.ended_at IS NULL`;
    return this.#journal.all<{ id: number }>(sql, runId).map(({ id }) => id);
  }
}
