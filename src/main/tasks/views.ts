import type { ValidParams } from '../../contract/methods.ts';
import { TASK_STATES, type Task, type TaskDetail, type TaskPage } from '../../contract/tasks.ts';
import type { TaskParts } from './parts.ts';
import type { TaskRow } from './rows.ts';
import { changedRuns } from './undo.ts';

const MOST_RUNS = 50;
const PROGRESS = 'SELECT count(ended_at) AS done, count(*) AS total FROM tasks WHERE goal = ?';
const MATCHES = "instr(lower(concat_ws(' ', id, title, type, domain, agent, worker)), lower(@query))";

export function cardOf({ journal }: TaskParts, task: TaskRow): Task {
  const { id, title, state, priority, goal, agent, worker, blockers, asked, problem, untrustedSource } = task;
  const conversation = task.conversation ?? task.manager;
  const session =
    conversation && journal.get<{ key: string }>('SELECT key FROM conversations WHERE id = ?', conversation);
  return {
    ...{ id, title, state, priority, isGoal: task.isGoal === 1, goal, agent, worker, blockers, asked, problem },
    progress: (task.isGoal && journal.get<Task['progress']>(PROGRESS, id)) || null,
    sessionKey: session ? session.key : null,
    untrustedSource,
    createdAt: task.createdAt,
    startedAt: task.startedAt,
    endedAt: task.endedAt,
  };
}

/** `only` is a condition on the tasks that the reader may see. */
export function pageOf(parts: TaskParts, filter: ValidParams<'tasks.list'>, only = 'TRUE'): TaskPage {
  const { journal, rows } = parts;
  const values = { goal: filter.goal && rows.get(filter.goal).id, query: filter.query?.trim() };
  const where = ['state = @state', only, values.goal && 'goal = @goal', values.query && MATCHES]
    .filter(Boolean)
    .join(' AND ');
  const page: TaskPage = { tasks: [], counts: {} as TaskPage['counts'] };
  let { offset } = filter;
  for (const state of TASK_STATES) {
    const sql = `SELECT count(*) AS count FROM tasks WHERE ${where}`;
    page.counts[state] = journal.get<{ count: number }>(sql, { ...values, state })?.count ?? 0;
    if ((filter.state ?? state) !== state) continue;
    const found = rows.select(
      `WHERE ${where} ORDER BY ended_at DESC, priority, created_at, number LIMIT @limit OFFSET @offset`,
      {
        ...{ ...values, state, offset },
        limit: filter.limit - page.tasks.length,
      },
    );
    page.tasks.push(...found.map((task) => cardOf(parts, task)));
    offset = Math.max(0, offset - page.counts[state]);
  }
  return page;
}

export function detailOf(parts: TaskParts, task: TaskRow): TaskDetail {
  const { rows, order, runs, live, taskRuns } = parts;
  const { details, type, domain, folder, evidence, rejections } = task;
  const changed = changedRuns(parts, task);
  return {
    ...cardOf(parts, task),
    ...{ details, type, domain, folder, evidence, rejections },
    check: task.command,
    checkAsks: task.command !== null && task.commandFrom !== null,
    needs: order.needsOf(task).map((each) => cardOf(parts, each)),
    tasks: rows.partsOf(task).map((each) => cardOf(parts, each)),
    messages: rows.messages(task).map(({ extra, at, ...message }) => ({ ...message, at: at ?? task.createdAt })),
    result: task.result && (({ extra, ...result }) => result)(task.result),
    runs: taskRuns
      .of([task])
      .slice(-MOST_RUNS)
      .flatMap(({ runId }) => runs.find(runId) ?? [])
      .map((run) => live.view(run)),
    canUndo: changed.some(({ count }) => count.undone < count.total),
    canRedo: changed.some(({ count }) => count.undone > 0),
  };
}
