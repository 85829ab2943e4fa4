import type { CallRecord } from '../journal/calls.ts';
import type { AssistantMessage, HistoryMessage } from '../journal/history.ts';
import type { RunAddress } from '../journal/messages.ts';
import type { Records } from '../journal/records.ts';
import type { Grants } from '../permissions/grants.ts';
import type { Clock } from '../system/clock.ts';
import { brief } from './briefing.ts';

export type ThreadParts = Records & { grants: Grants; clock: Clock };

/** A conversation's history as one run adds to it. Every change leaves it valid for a model, or one step short of that. */
export class Thread {
  readonly #with: ThreadParts;
  readonly #run: RunAddress;

  constructor(parts: ThreadParts, run: RunAddress) {
    this.#with = parts;
    this.#run = run;
  }

  /** The calls of the last message, if they have not been answered in the history yet. */
  openCalls(): CallRecord[] {
    return this.#with.calls.ofLastMessage(this.#run.conversationId);
  }

  /** Answers the open calls with their results, and returns them. Each must have ended. */
  closeCalls(): CallRecord[] {
    const calls = this.openCalls();
    const blocks = calls.flatMap((call) => call.result ?? []);
    if (blocks.length < calls.length) throw new Error('A call has no result.');
    if (blocks.length > 0) this.add({ role: 'tool', blocks });
    return calls;
  }

  get userIsWaiting(): boolean {
    return this.#with.inbox.queued(this.#run.conversationId).length > 0;
  }

  get modelSpokeLast(): boolean {
    return this.#with.messages.last(this.#run.conversationId)?.role === 'assistant';
  }

  /** Moves what waits in the inbox into the history. There must be no open calls. */
  admitWaiting(): void {
    if (this.#with.inbox.isEmpty(this.#run.conversationId)) return;
    this.#with.journal.commitLightly(() => {
      for (const message of this.#with.inbox.take(this.#run)) {
        if (message.role !== 'user') this.add(message);
        else this.add({ ...message, blocks: [brief(this.#with, this.#run.conversationId), ...message.blocks] });
      }
    });
  }

  addReply(message: AssistantMessage): void {
    this.#with.journal.commit(() => {
      const id = this.add(message);
      for (const block of message.blocks) if (block.type === 'call') this.#with.calls.add(this.#run, id, block);
    });
  }

  add(message: HistoryMessage): number {
    return this.#with.journal.commitLightly(() => this.#with.messages.append(this.#run, message));
  }
}
