import type { FileBroker } from '../files/broker.ts';
import type { Records } from '../journal/records.ts';
import type { Approvals } from '../permissions/approvals.ts';
import type { Intake } from '../runs/intake.ts';
import type { LiveRuns } from '../runs/live-runs.ts';
import type { RunQueue } from '../runs/queue.ts';
import type { SpendingCap } from '../runs/spending-cap.ts';
import type { Redactor } from '../secrets/redactor.ts';
import type { SettingsStore } from '../settings/settings.ts';
import type { Clock } from '../system/clock.ts';
import type { Log } from '../system/log.ts';
import type { TaskRuns } from '../tasks/task-runs.ts';
import type { NoteParts } from '../tools/audio/voice-note.ts';
import type { Accounts } from './accounts.ts';
import type { Chats } from './chats.ts';
import type { ChatInbox } from './inbox.ts';
import type { Outbox } from './outbox.ts';

/** What channels need from the rest of Yabby while they are connected. */
export interface HostParts extends Records, NoteParts {
  approvals: Approvals;
  broker: FileBroker;
  cap: SpendingCap;
  clock: Clock;
  intake: Intake;
  live: LiveRuns;
  log: Log;
  queue: RunQueue;
  redactor: Redactor;
  settings: SettingsStore;
  taskRuns: TaskRuns;
}

export interface Parts extends HostParts {
  accounts: Accounts;
  chats: Chats;
  received: ChatInbox;
  outbox: Outbox;
}
