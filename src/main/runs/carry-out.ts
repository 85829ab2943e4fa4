import { toProblem } from '../../contract/errors.ts';
import { runLoop } from '../agent/loop.ts';
import { Thread, type ThreadParts } from '../agent/thread.ts';
import { verdictOn } from '../agent/verdict.ts';
import type { CallRecord } from '../journal/calls.ts';
import type { RunEnding, RunRecord } from '../journal/runs.ts';
import type { Approvals } from '../permissions/approvals.ts';
import type { Redactor } from '../secrets/redactor.ts';
import type { Secrets } from '../secrets/secrets.ts';
import type { SettingsStore } from '../settings/settings.ts';
import { outputBudgetFor } from '../tools/cut-output.ts';
import { QUITTING, type ToolRunner } from '../tools/tool-runner.ts';
import { type EndingListener, finish, interruptBegunCalls } from './finish.ts';
import { ModelChoice } from './model-choice.ts';
import { askModel, type ModelStepParts } from './model-step.ts';

export interface RunParts extends ModelStepParts, ThreadParts {
  tools: ToolRunner;
  approvals: Approvals;
  settings: SettingsStore;
  secrets: Secrets;
  redactor: Redactor;
  endings: Set<EndingListener>;
}

/** Takes a run from wherever the record says it is to its end. `release` is called just before anyone hears of that. */
export async function carryOut(parts: RunParts, run: RunRecord, signal: AbortSignal, release: () => void) {
  const { calls, messages, runs, secrets, settings, tools } = parts;
  const { runId } = run;
  const thread = new Thread(parts, run);
  const choice = new ModelChoice(parts, { run, signal });
  const answerCalls = (open: CallRecord[], byOwner = false) =>
    tools.answer(open, { signal, byOwner, outputBudget: outputBudgetFor(runs.find(runId)?.contextWindow ?? Infinity) });
  let ending: RunEnding;
  try {
    interruptBegunCalls(parts, runId);
    await secrets.learnAll();
    // Any call after the first is a model's, in answer to a message that joined the run.
    if (run.origin === 'tool') await answerCalls(calls.unfinished(runId), calls.ofRun(runId).length === 1);
    signal.throwIfAborted();
    let reply: Awaited<ReturnType<typeof runLoop>>;
    // A message may arrive between the loop's last look and this one. None can after it, until the run has ended.
    for (let due = run.origin !== 'tool'; due || thread.userIsWaiting; due = false) {
      reply = await runLoop({
        thread,
        signal,
        stepLimit: settings.current.stepLimit,
        stepsTaken: messages.steps(runId).length,
        answerCalls,
        askModel: () => askModel(parts, thread, choice),
      });
    }
    ending = verdictOn(calls.ofRun(runId), reply);
  } catch (error) {
    ending = signal.aborted ? { state: 'stopped' } : failure(parts, error);
  }
  release();
  if (ending.state === 'stopped' && signal.reason === QUITTING) runs.move(runId, 'queued');
  else finish(parts, run, ending);
}

function failure({ log, redactor }: RunParts, error: unknown): RunEnding {
  const problem = redactor.redactAll(toProblem(error));
  if (problem.code === 'internal') log.error('A run threw', { stack: (error as Error).stack });
  return { state: problem.code === 'step_limit' ? 'incomplete' : 'failed', problem };
}
