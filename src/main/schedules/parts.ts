import type { Channels } from '../channels/channels.ts';
import type { Memories } from '../memory/memories.ts';
import type { Approvals } from '../permissions/approvals.ts';
import type { Grants } from '../permissions/grants.ts';
import type { EndingListener } from '../runs/finish.ts';
import type { Intake } from '../runs/intake.ts';
import type { LiveRuns } from '../runs/live-runs.ts';
import type { RunQueue } from '../runs/queue.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { SettingsStore } from '../settings/settings.ts';
import type { Log } from '../system/log.ts';
import type { Paths } from '../system/paths.ts';
import type { Terminals } from '../tools/terminal/terminals.ts';
import type { History } from './history.ts';
import type { ScheduleParts, Schedules } from './schedules.ts';

export interface Dependencies extends ScheduleParts {
  schedules: Schedules;
  approvals: Approvals;
  channels: Channels;
  endings: Set<EndingListener>;
  grants: Grants;
  intake: Intake;
  live: LiveRuns;
  log: Log;
  memories: Memories;
  paths: Paths;
  queue: RunQueue;
  sandbox: Sandbox;
  settings: SettingsStore;
  terminals: Terminals;
}

export type Parts = Dependencies & { history: History };
