import type { Journal } from '../journal/journal.ts';
import type { RunAddress } from '../journal/messages.ts';
import type { TaskRow } from './rows.ts';

export interface TaskRun {
  runId: string;
  conversationId: number;
  task: string;
  /** The host makes the one call of a `check`, and of a `relay`, which puts a worker's call to the user. */
  role: 'work' | 'manage' | 'check' | 'relay';
  lease: number;
}

const SELECT = 'SELECT run_id AS runId, conversation_id AS conversationId, task, role, lease FROM task_runs';

/** Which runs work for which task. */
export class TaskRuns {
  readonly #journal: Journal;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  add({ runId, conversationId }: RunAddress, task: TaskRow, role: TaskRun['role']): void {
    const sql = 'INSERT OR IGNORE INTO task_runs (run_id, conversation_id, task, role, lease) VALUES (?, ?, ?, ?, ?)';
    this.#journal.run(sql, runId, conversationId, task.id, role, task.lease);
  }

  find(runId: string): TaskRun | undefined {
    return this.#journal.get(`${SELECT} WHERE run_id = ?`, runId);
  }

  close(runId: string): void {
    this.#journal.run('UPDATE task_runs SET going = 0 WHERE run_id = ?', runId);
  }

  going(): TaskRun[] {
    return this.#journal.all(`${SELECT} WHERE going`);
  }

  /** Oldest first. */
  of(tasks: TaskRow[]): TaskRun[] {
    const ids = JSON.stringify(tasks.map(({ id }) => id));
    return this.#journal.all(`${SELECT} WHERE task IN (SELECT value FROM json_each(?)) ORDER BY rowid`, ids);
  }

  latestIn(conversationId: number): TaskRun | undefined {
    return this.#journal.get(`${SELECT} WHERE conversation_id = ? ORDER BY rowid DESC`, conversationId);
  }
}

/** Whether a run still speaks for its task. What a late one says is refused. */
export function holds({ role, lease, conversationId }: TaskRun, task: TaskRow | undefined): task is TaskRow {
  if (role === 'manage') return task?.manager === conversationId;
  const state = role === 'check' ? 'in_review' : 'processing';
  return task?.lease === lease && task.conversation === conversationId && task.state === state;
}
