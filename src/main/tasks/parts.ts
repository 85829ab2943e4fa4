import type { FileBroker } from '../files/broker.ts';
import type { VouchedUrls } from '../permissions/vouched-urls.ts';
import type { RunParts } from '../runs/carry-out.ts';
import type { Intake } from '../runs/intake.ts';
import type { RunQueue } from '../runs/queue.ts';
import { Chains } from './chains.ts';
import { Order } from './order.ts';
import { Progress } from './progress.ts';
import { Reports } from './reports.ts';
import { TaskRows } from './rows.ts';
import { TaskRuns } from './task-runs.ts';
import { WorkerTokens } from './tokens.ts';

type Outer = RunParts & { broker: FileBroker; queue: RunQueue; intake: Intake; vouched: VouchedUrls; home: string };

/** What everything in this folder works with. */
export function taskPartsFrom(outer: Outer) {
  const { journal, clock } = outer;
  const rows = new TaskRows(journal);
  const order = new Order(journal, rows);
  const reports = new Reports({ ...outer, rows });
  const progress = new Progress({ ...outer, rows, order, chains: new Chains(journal, rows), consequences: reports });
  return {
    ...outer,
    rows,
    order,
    reports,
    progress,
    taskRuns: new TaskRuns(journal),
    tokens: new WorkerTokens(journal, clock),
  };
}

export type TaskParts = ReturnType<typeof taskPartsFrom>;
