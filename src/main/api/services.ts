import type { HostState } from '../../contract/status.ts';
import type { Channels } from '../channels/channels.ts';
import type { Backups } from '../database/backups.ts';
import type { Logs } from '../logs/logs.ts';
import type { McpServers } from '../mcp/servers.ts';
import type { Forgetting } from '../memory/forgetting/forgetting.ts';
import type { Reminders } from '../memory/reminders.ts';
import type { Surroundings } from '../permissions/grant-rules.ts';
import type { VouchedUrls } from '../permissions/vouched-urls.ts';
import type { Recall } from '../recall/recall.ts';
import type { RunParts } from '../runs/carry-out.ts';
import type { Intake } from '../runs/intake.ts';
import type { RunQueue } from '../runs/queue.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Environment, Paths } from '../system/paths.ts';
import type { Team } from '../tasks/team.ts';
import type { InstalledTools } from '../tools/folders/installed.ts';
import type { Items } from '../tools/items/items.ts';
import type { Mail } from '../tools/mail/account.ts';
import type { Catalogue } from '../tools/on-demand/catalogue.ts';
import type { Terminals } from '../tools/terminal/terminals.ts';
import type { CoreOptions } from './core.ts';

/** What the handlers work with. */
export interface Services extends RunParts, Surroundings {
  host: CoreOptions['host'];
  hostState: HostState;
  paths: Paths;
  queue: RunQueue;
  intake: Intake;
  recall: Recall;
  forgetting: Forgetting;
  reminders: Reminders;
  vouched: VouchedUrls;
  sandbox: Sandbox;
  terminals: Terminals;
  catalogue: Catalogue;
  installed: InstalledTools;
  env: Environment;
  mail: Mail;
  channels: Channels;
  items: Items;
  mcp: McpServers;
  tasks: Team;
  backups: Backups;
  logs: Logs;
}
