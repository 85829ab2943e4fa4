import { aside } from '../journal/messages.ts';
import type { Records } from '../journal/records.ts';
import type { Approvals } from '../permissions/approvals.ts';

type Parts = Records & { approvals: Approvals };

const INTERRUPTED = {
  state: 'interrupted',
  summary: 'Interrupted; the outcome is unknown',
  text: 'Yabby was interrupted while this ran, so its outcome is unknown. It was not run again. Check what it did before you repeat it, and tell the user.',
} as const;

/** A call that had begun is never run again. One that had not has done nothing, and keeps its place and its approval. */
export function interruptBegunCalls({ approvals, calls }: Parts, runId: string): void {
  for (const call of calls.unfinished(runId)) {
    if (call.begun) {
      approvals.withdraw(call.id);
      calls.end(call, INTERRUPTED);
    } else if (call.state === 'running') {
      calls.move(call, 'pending');
    }
  }
}

/** Puts the runs that the last process left unfinished back in the queue. */
export function requeueUnfinished(parts: Parts): void {
  const { approvals, journal, messages, runs } = parts;
  for (const run of runs.active()) {
    journal.commit(() => {
      interruptBegunCalls(parts, run.runId);
      if (run.state === 'queued') return;
      runs.move(run.runId, 'queued');
      // Waiting for the user cannot have caused the crash, and lost nothing by it.
      if (approvals.pendingTitle(run.conversationId)) return;
      runs.noteCrash(run.runId);
      messages.append(run, aside('Yabby was interrupted here.'));
    });
  }
}
