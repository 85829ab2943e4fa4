import type { TaskFile } from '../../../contract/tasks.ts';
import type { TaskParts } from '../parts.ts';
import type { Extra, TaskRow } from '../rows.ts';

const EXPORT_PAGE = 250;

const iso = (time: number | null) => (time === null ? undefined : new Date(time).toISOString().replace('.000Z', 'Z'));
const unlessEmpty = <Value extends { length: number }>(value: Value) => (value.length > 0 ? value : undefined);

/** Known fields keep one order, and those with no value are left out. */
function withExtra<Known extends Extra>(known: Known, extra: Extra | null | undefined): Known {
  const given = Object.entries(known).filter(([, value]) => value !== undefined && value !== null);
  const others = Object.entries(extra ?? {}).filter(([name]) => !given.some(([taken]) => taken === name));
  return Object.fromEntries([...given, ...others]) as Known;
}

/** The same task always gives the same bytes. */
export function fileOf({ rows, order }: Pick<TaskParts, 'rows' | 'order'>, task: TaskRow): TaskFile {
  const { state, result } = task;
  const known = {
    task_id: task.id,
    task: task.title,
    priority: task.priority,
    status: state === 'in_review' ? 'processing' : state,
    type: task.type,
    domain: task.domain,
    description: unlessEmpty(task.details),
    goal: task.goal,
    depends_on: unlessEmpty(
      order
        .needsOf(task)
        .map(({ id }) => id)
        .sort(),
    ),
    check: task.command,
    worker: (state !== 'pending' && task.agent === null && task.worker) || undefined,
    lease: (state === 'processing' && task.agent === null && task.lease) || undefined,
    created_at: iso(task.createdAt),
    started_at: iso(task.startedAt),
    messages: rows
      .messages(task)
      .map(({ from, content, at, extra }) => withExtra({ from, content, time: iso(at) }, extra)),
    result:
      result &&
      withExtra(
        {
          status: result.status,
          summary: result.summary,
          details: result.extra?.details ?? result.details,
          deliverables: result.extra?.deliverables ?? unlessEmpty(result.deliverables),
          completed_at: iso(result.at),
        },
        result.extra,
      ),
    problem: task.problem,
  };
  return withExtra(known, task.extra);
}

export function exportPage(parts: TaskParts, after: number) {
  const tasks = parts.rows.select('WHERE number > ? ORDER BY number LIMIT ?', after, EXPORT_PAGE);
  return { files: tasks.map((task) => fileOf(parts, task)), next: tasks[EXPORT_PAGE - 1]?.number ?? null };
}
