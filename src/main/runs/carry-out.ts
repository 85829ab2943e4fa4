import { toProblem, YabbyError } from '../../contract/errors.ts';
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
import { askModel, type ModelStepParts } from './model-step.ts';
import { interruptBegunCalls } from './recovery.ts';

/** A run that brings Yabby down must not do so at every start. */
const MOST_CRASHES = 3;

export interface RunParts extends ModelStepParts, ThreadParts {
  tools: ToolRunner;
  approvals: Approvals;
  settings: SettingsStore;
  secrets: Secrets;
  redactor: Redactor;
}

/** Takes a run from wherever the record says it is to its end. `release` is called just before anyone hears of that. */
export async function carryOut(parts: RunParts, run: RunRecord, signal: AbortSignal, release: () => void) {
  const { calls, messages, runs, secrets, settings, tools } = parts;
  const { runId } = run;
  const thread = new Thread(parts, run);
  const answerCalls = (open: CallRecord[]) =>
    tools.answer(open, { signal, outputBudget: outputBudgetFor(runs.find(runId)?.contextWindow ?? Infinity) });
  let ending: RunEnding;
  try {
    if (run.problem) throw new YabbyError(run.problem.code, run.problem.message);
    if (run.crashes >= MOST_CRASHES) {
      throw new YabbyError(
        'failed',
        `Yabby was interrupted ${run.crashes} times at this step, so it did not try again.`,
      );
    }
    interruptBegunCalls(parts, runId);
    await secrets.learnAll();
    if (run.origin === 'tool') await answerCalls(calls.unfinished(runId));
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
        askModel: () => askModel(parts, { run, thread, signal }),
      });
    }
    ending = verdictOn(calls.ofRun(runId), reply);
  } catch (error) {
    ending = signal.aborted ? { state: 'stopped' } : failure(parts, error);
  }
  release();
  if (ending.state === 'stopped' && signal.reason === QUITTING) runs.move(runId, 'queued');
  else finish(parts, run, thread, ending);
}

function failure({ log, redactor }: RunParts, error: unknown): RunEnding {
  const problem = redactor.redactAll(toProblem(error));
  if (problem.code === 'internal') log.error('A run threw', { stack: (error as Error).stack });
  return { state: problem.code === 'step_limit' ? 'incomplete' : 'failed', problem };
}

/** However a run ends, its calls are answered and its inbox is in the history, so the conversation can go on. */
function finish(parts: RunParts, run: RunRecord, thread: Thread, ending: RunEnding) {
  const { approvals, calls, conversations, journal, live, log, messages, runs } = parts;
  const { runId, sessionKey, conversationId } = run;
  const { state, problem } = ending;
  const isError = state === 'failed' || problem?.code === 'step_limit';
  journal.commit(() => {
    interruptBegunCalls(parts, runId);
    for (const call of calls.unfinished(runId)) {
      approvals.withdraw(call.id);
      calls.end(call, { state: 'stopped', summary: 'Not run', text: 'The run ended before this was run.' });
    }
    thread.closeCalls();
    thread.admitWaiting();
    runs.end(runId, ending);
    conversations.touch(conversationId);
    live.publish(runId);
    conversations.publish(conversationId);
    journal.publish('chat', {
      sessionKey,
      runId,
      state: state === 'stopped' ? 'aborted' : isError ? 'error' : 'final',
      message: { role: 'assistant', content: isError ? (problem?.message ?? '') : messages.reply(runId) },
      problem,
    });
  });
  log[isError ? 'warn' : 'info'](`A run ended: ${state}`, { run: runId, problem: isError ? problem : undefined });
}
