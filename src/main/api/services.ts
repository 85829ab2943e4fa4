import type { HostState } from '../../contract/status.ts';
import type { Backups } from '../database/backups.ts';
import type * as search from '../journal/search.worker.ts';
import type { Logs } from '../logs/logs.ts';
import type { Surroundings } from '../permissions/grant-rules.ts';
import type { VouchedUrls } from '../permissions/vouched-urls.ts';
import type { RunParts } from '../runs/carry-out.ts';
import type { RunQueue } from '../runs/queue.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Background } from '../system/background.ts';
import type { Paths } from '../system/paths.ts';
import type { CoreOptions } from './core.ts';

/** What the handlers work with. */
export interface Services extends RunParts, Surroundings {
  host: CoreOptions['host'];
  hostState: HostState;
  paths: Paths;
  queue: RunQueue;
  vouched: VouchedUrls;
  sandbox: Sandbox;
  backups: Backups;
  logs: Logs;
  search: Background<typeof search>;
}
