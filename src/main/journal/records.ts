import type { Clock } from '../system/clock.ts';
import type { Paths } from '../system/paths.ts';
import { agentsAsReferrer, belongingsAsReferrer } from './agent-uses.ts';
import { Agents } from './agents.ts';
import { Alerts } from './alerts.ts';
import { Calls } from './calls.ts';
import { ConversationFiles } from './conversation-files.ts';
import { Conversations } from './conversations.ts';
import { Inbox } from './inbox.ts';
import type { Journal } from './journal.ts';
import { Messages } from './messages.ts';
import { References } from './references.ts';
import { Runs } from './runs.ts';
import { Scopes } from './scopes.ts';
import { SideJobs } from './side-jobs.ts';

/** Everything that is recorded of conversations. */
export function recordsIn(journal: Journal, paths: Paths, clock: Clock) {
  const agents = new Agents(journal);
  const scopes = new Scopes(journal, agents);
  const references = new References();
  references.addReferrer(agentsAsReferrer({ agents }));
  references.addReferrer(belongingsAsReferrer({ agents, journal }));
  return {
    journal,
    agents,
    scopes,
    references,
    alerts: new Alerts(journal, clock),
    conversations: new Conversations(journal, clock),
    runs: new Runs(journal, clock),
    sideJobs: new SideJobs(journal),
    inbox: new Inbox(journal),
    messages: new Messages(journal, clock),
    calls: new Calls(journal, clock),
    files: new ConversationFiles(paths, scopes),
  };
}

export type Records = ReturnType<typeof recordsIn>;
