import type { Log } from '../system/log.ts';
import type { FolderChoices } from './commands/choices.ts';
import type { Jobs } from './jobs.ts';
import type { ChangeSets } from './record/change-sets.ts';
import type { Holding } from './record/holding.ts';
import type { Intents } from './record/intents.ts';
import type { Ledger } from './record/ledger.ts';
import type { Performer } from './record/performer.ts';
import type { Quota } from './record/quota.ts';
import type { Turns } from './turns.ts';

/** What the broker's parts share. */
export interface Workshop {
  /** The folder of saved content, the scratch folder and the user's home, with links resolved. */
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
