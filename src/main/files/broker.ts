import type { ChangeContent, ChangeCount, UndoResult, UndoStorage } from '../../contract/changes.ts';
import { YabbyError } from '../../contract/errors.ts';
import type { Journal } from '../journal/journal.ts';
import { forbiddenPaths } from '../permissions/protected-paths.ts';
import type { SettingsStore } from '../settings/settings.ts';
import type { Clock } from '../system/clock.ts';
import type { Log } from '../system/log.ts';
import type { Paths } from '../system/paths.ts';
import { realPath } from '../system/real-path.ts';
import { FolderChoices } from './commands/choices.ts';
import { type Command, recordCommand } from './commands/record-command.ts';
import { type Scope, type Watch, watch } from './commands/watch.ts';
import { Jobs } from './jobs.ts';
import type { Applied, Asker, Author, FileOperation } from './operations.ts';
import { apply } from './plans/apply.ts';
import { count, summarise, type Tally, toFileChange } from './record/change.ts';
import { ChangeSets } from './record/change-sets.ts';
import { expire } from './record/expire.ts';
import { Holding } from './record/holding.ts';
import { Intents } from './record/intents.ts';
import { Ledger } from './record/ledger.ts';
import { Performer } from './record/performer.ts';
import { Quota } from './record/quota.ts';
import { EVERYWHERE, Turns } from './turns.ts';
import type { Direction } from './undo/judge.ts';
import { type Reversal, reverse } from './undo/reverse.ts';
import type { Workshop } from './workshop.ts';

export type { Applied, Asker, Author, FileOperation, Watch };

/** How long the user's undo waits for a command that is writing in the same folder. */
const TURN_WAIT_MS = 15_000;

interface Parts {
  journal: Journal;
  paths: Paths;
  settings: SettingsStore;
  clock: Clock;
  log: Log;
}

function workshopOf({ journal, paths, settings, clock, log }: Parts): Workshop {
  const [store, scratch] = [realPath(paths.undo), realPath(paths.scratch)];
  const jobs = new Jobs();
  const intents = new Intents(journal);
  const sets = new ChangeSets(journal);
  const holding = new Holding(journal, clock, store);
  const ledger = new Ledger(journal, clock, holding.mainArea);
  const quota = new Quota(settings, sets, store);
  const shared = { store, scratch, jobs, intents, ledger, quota };
  let forbidden: string[] | undefined;
  return {
    ...shared,
    home: paths.home,
    forbidden: () => (forbidden ??= forbiddenPaths({ ...paths, data: realPath(paths.data) }).map((each) => each.path)),
    log,
    sets,
    holding,
    turns: new Turns(),
    performer: new Performer(shared),
    choices: new FolderChoices(journal, quota),
  };
}

/** Every change to a user's files goes through here, and can be undone. docs/undo.md says how. */
export class FileBroker {
  readonly #workshop: Workshop;
  readonly #journal: Journal;
  readonly #clock: Clock;
  readonly #listeners: ((runId: string) => void)[] = [];
  readonly #busy = new Set<Promise<unknown>>();
  readonly #closing = new AbortController();

  constructor(parts: Parts) {
    this.#workshop = workshopOf(parts);
    this.#journal = parts.journal;
    this.#clock = parts.clock;
  }

  /** Throws, with nothing changed, if the plan cannot work. What fails once it has begun is `skipped`. */
  apply(operations: FileOperation[], author: Author, asker: Asker): Promise<Applied> {
    return this.#changing(author.runId, () => apply(operations, author, asker, this.#workshop));
  }

  /** Call before a command runs, and `finish` after it, however it ended. */
  async watch(scope: Scope, author: Author, asker: Asker): Promise<Watch> {
    const watching = await watch(scope, author, asker, this.#workshop);
    return { ...watching, finish: () => this.#changing(author.runId, watching.finish) };
  }

  /** Takes changes back on Yabby's own account. They leave the run's list, and only `reapply` brings them back. */
  revert(changeIds: number[], author: Author): Promise<UndoResult> {
    return this.#onOwnAccount(changeIds, author, { from: 'done', to: 'withdrawn' });
  }

  reapply(changeIds: number[], author: Author): Promise<UndoResult> {
    return this.#onOwnAccount(changeIds, author, { from: 'withdrawn', to: 'done' });
  }

  /** The user's undo or redo. `what` sums up the changes that it reversed; the conversation may be gone. */
  async reverse(direction: Direction, which: { sessionKey?: string; runId?: string; changeIds?: number[] }) {
    const { sets, performer } = this.#workshop;
    performer.catchUp();
    const run = sets.choose(direction, which);
    const states =
      direction === 'undo' ? ({ from: 'done', to: 'undone' } as const) : ({ from: 'undone', to: 'done' } as const);
    const signal = AbortSignal.timeout(TURN_WAIT_MS);
    try {
      const reversal = { run, ...states, ids: which.changeIds, signal };
      const { result, reversed } = await this.#changing(run.runId, () => reverse(reversal, this.#workshop));
      const tally: Tally = {};
      for (const change of reversed) count(tally, change);
      return {
        result,
        what: summarise(tally),
        conversationId: sets.conversationExists(run.conversationId) ? run.conversationId : null,
      };
    } catch (error) {
      if ((error as Error).name !== 'AbortError' && error !== signal.reason) throw error;
      throw new YabbyError(
        'conflict',
        `Yabby is still working in that folder. Stop that run or let it end, then ${direction}.`,
      );
    }
  }

  noteNotCovered(author: Author, what: string): void {
    this.#workshop.ledger.noteNotCovered(author, what);
    this.#announce(author.runId);
  }

  countFor(runId: string): ChangeCount | null {
    return this.#workshop.sets.countFor(runId);
  }

  list(filter: Parameters<ChangeSets['list']>[0]) {
    return this.#workshop.sets.list(filter);
  }

  get(runId: string, offset: number, limit: number) {
    const { sets, ledger } = this.#workshop;
    return { ...sets.get(runId), changes: ledger.listed(runId, offset, limit).map(toFileChange) };
  }

  async content(changeId: number): Promise<ChangeContent> {
    const { store, ledger, jobs } = this.#workshop;
    const change = ledger.change(changeId);
    if (!change) throw new YabbyError('not_found', `There is no change ${changeId}.`);
    return jobs.threads.run('contentOf', { store, change });
  }

  storage(): Promise<UndoStorage> {
    return this.#workshop.quota.storage();
  }

  onChanged(listener: (runId: string) => void): void {
    this.#listeners.push(listener);
  }

  /** Brings the record into line with the disk after a crash. Call it before anything else. */
  async recover(): Promise<void> {
    const { performer, intents, ledger, log } = this.#workshop;
    const complain = (error: unknown) =>
      log.warn('A file operation that was cut off is still open', { error: String(error) });
    for (const { runId } of performer.recover(complain)) this.#announce(runId);
    for (const { id, body } of intents.pending<Command>('command')) {
      await ledger.forgetCommand(body.author);
      await this.#changing(body.author.runId, () => recordCommand(id, body, this.#workshop));
    }
  }

  async expire(): Promise<void> {
    const { signal } = this.#closing;
    const expiring = () => this.#tracked(expire(this.#workshop, this.#clock.now()));
    try {
      for (const runId of await this.#workshop.turns.during(EVERYWHERE, signal, expiring)) this.#announce(runId);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled(this.#busy);
    await this.#workshop.jobs.threads.close();
  }

  async #onOwnAccount(changeIds: number[], author: Author, states: Pick<Reversal, 'from' | 'to'>): Promise<UndoResult> {
    const run = { runId: author.runId, conversationId: author.conversationId };
    const ids = changeIds.filter((id) => id !== 0);
    const reversing = () => reverse({ run, ...states, ids }, this.#workshop);
    const { result } = await this.#changing(run.runId, reversing);
    if (ids.length < changeIds.length)
      result.failures.push({ path: 'A file with no saved copy', reason: 'it was not saved' });
    return result;
  }

  async #changing<Value>(runId: string, work: () => Promise<Value>): Promise<Value> {
    const before = JSON.stringify(this.countFor(runId));
    const announcing = () => {
      if (JSON.stringify(this.countFor(runId)) !== before) this.#announce(runId);
    };
    return this.#tracked(work().finally(announcing));
  }

  #tracked<Value>(work: Promise<Value>): Promise<Value> {
    this.#busy.add(work);
    return work.finally(() => this.#busy.delete(work));
  }

  #announce(runId: string) {
    this.#journal.publish('stale', { topic: 'changes' });
    for (const listener of this.#listeners) listener(runId);
  }
}
