import type { Approval } from '../../contract/approval.ts';
import type { Bridge } from '../../contract/bridge.ts';
import { call } from '../../contract/call.ts';
import { isActive, type Run } from '../../contract/conversation.ts';
import type { EventFrame } from '../../contract/events.ts';

/** What is running and what waits for the user, for the tray and the notifications. */
export class Activity {
  readonly #approvals = new Map<string, Approval>();
  readonly #runs = new Map<string, Run>();
  readonly #listeners: ((ended?: Run) => void)[] = [];

  /** Starts from what the core holds now, approvals from before a restart included. */
  async follow(core: Bridge) {
    let early: EventFrame[] | null = [];
    core.subscribe((frame) => (early ? early.push(frame) : this.#apply(frame)));
    const [approvals, runs] = await Promise.all([call(core, 'approvals.list', {}), call(core, 'runs.list', {})]);
    for (const approval of approvals) this.#approvals.set(approval.id, approval);
    for (const run of runs) if (isActive(run.state)) this.#runs.set(run.id, run);
    for (const frame of early) this.#apply(frame);
    early = null;
    this.#changed();
  }

  /** Oldest first. */
  get approvals() {
    return [...this.#approvals.values()];
  }

  get runs() {
    return [...this.#runs.values()];
  }

  isBusy(sessionKey: string) {
    return [...this.approvals, ...this.runs].some((each) => each.sessionKey === sessionKey);
  }

  /** Called when a run or an approval comes or goes, and not for each step of a run. */
  onChange(listener: (ended?: Run) => void) {
    this.#listeners.push(listener);
  }

  #apply({ event, payload }: EventFrame) {
    if (event === 'approval') {
      this.#approvals.set(payload.id, payload);
      this.#changed();
    } else if (event === 'approval.resolved') {
      if (this.#approvals.delete(payload.id)) this.#changed();
    } else if (event === 'run' && isActive(payload.state)) {
      const isNew = !this.#runs.has(payload.id);
      this.#runs.set(payload.id, payload);
      if (isNew) this.#changed();
    } else if (event === 'run') {
      if (this.#runs.delete(payload.id)) this.#changed(payload);
    }
  }

  #changed(ended?: Run) {
    for (const listener of this.#listeners) listener(ended);
  }
}
