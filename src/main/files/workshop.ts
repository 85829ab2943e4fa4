import type { Journal } from '../journal/journal.ts';
import { forbiddenPaths } from '../permissions/protected-paths.ts';
import type { SettingsStore } from '../settings/settings.ts';
import type { Clock } from '../system/clock.ts';
import type { Log } from '../system/log.ts';
import type { Paths } from '../system/paths.ts';
import { realPath } from '../system/real-path.ts';
import { FolderChoices } from './commands/choices.ts';
import { Jobs } from './jobs.ts';
import { ChangeSets } from './record/change-sets.ts';
import { Holding } from './record/holding.ts';
import { Intents } from './record/intents.ts';
import { Ledger } from './record/ledger.ts';
import { Performer } from './record/performer.ts';
import { Quota } from './record/quota.ts';
import { Turns } from './turns.ts';

/** What the broker's parts share. */
export interface Workshop {
  /** The folder of saved content. */
  store: string;
  scratch: string;
  home: string;
  /** What no command can reach, and so no scan enters. */
  forbidden(): string[];
  log: Log;
  jobs: Jobs;
  turns: Turns;
  intents: Intents;
  ledger: Ledger;
  sets: ChangeSets;
  holding: Holding;
  performer: Performer;
  quota: Quota;
  choices: FolderChoices;
}

export interface Parts {
  journal: Journal;
  paths: Paths;
  settings: SettingsStore;
  clock: Clock;
  log: Log;
}

export function workshopOf({ journal, paths, settings, clock, log }: Parts): Workshop {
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
