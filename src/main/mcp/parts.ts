import type { FileBroker } from '../files/broker.ts';
import type { Alerts } from '../journal/alerts.ts';
import type { Journal } from '../journal/journal.ts';
import type { References } from '../journal/references.ts';
import type { Network } from '../network/network.ts';
import type { Surroundings } from '../permissions/grant-rules.ts';
import type { Grants } from '../permissions/grants.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Redactor } from '../secrets/redactor.ts';
import type { Secrets } from '../secrets/secrets.ts';
import type { SettingsStore } from '../settings/settings.ts';
import type { Log } from '../system/log.ts';
import type { Paths } from '../system/paths.ts';
import type { ServerRecords } from './records.ts';

/** What the code for MCP works with. */
export interface Parts extends Surroundings {
  records: ServerRecords;
  journal: Journal;
  alerts: Alerts;
  references: References;
  grants: Grants;
  secrets: Secrets;
  redactor: Redactor;
  settings: SettingsStore;
  network: Network;
  sandbox: Sandbox;
  broker: FileBroker;
  paths: Pick<Paths, 'mcp'>;
  log: Log;
  gatewayPort(): string | undefined;
}

export const MCP_TIMES = {
  /** The first start may have to download the server. */
  startMs: 3 * 60_000,
  callMs: 10 * 60_000,
  idleMs: 5 * 60_000,
  /** For a server to save its work, once its input is closed. */
  leaveMs: 1000,
  signInMs: 10 * 60_000,
};
