import type { Services } from './api/services.ts';
import type { FileBroker } from './files/broker.ts';
import type { Network } from './network/network.ts';
import { requeueUnfinished } from './runs/recovery.ts';
import { startUpkeep } from './runs/upkeep.ts';
import { pruneRuns } from './schedules/prune.ts';
import type { Browsers } from './tools/browser/browsers.ts';
import { guardAfterCrash } from './tools/shell/after-crash.ts';

/** Takes something that must be closed. They close in reverse order. */
export type Owner = <Part extends { close(): unknown }>(part: Part) => Part;

/** Settles what the last process left half done. */
export async function recover(services: Services, broker: FileBroker): Promise<void> {
  const tell = (conversationId: number, text: string) => services.queue.tell(conversationId, text);
  await broker.recover(guardAfterCrash(broker, tell));
  requeueUnfinished(services);
  services.terminals.recover(tell);
}

/** Starts all that goes on unasked. A core that lives for one command starts none of it. */
export async function startWork(
  services: Services,
  { broker, network, browsers }: { broker: FileBroker; network: Network; browsers: Browsers },
  own: Owner,
): Promise<void> {
  const { backups, logs, queue } = services;
  const { taskRuns } = services.tasks.parts;
  await own(services.channels).start({ ...services, broker, network, taskRuns, log: logs.for('channels') });
  queue.resumeAll();
  services.tasks.start();
  services.scheduler.start();
  const chores = {
    'The daily backup': () => backups.daily(),
    'Removing old browser profiles': () => browsers.sweep(),
    'Expiring old versions': () => broker.expire(),
    'Scheduling the daily round': () => services.routine.keepUp(),
    'Removing old scheduled runs': () => pruneRuns(services.scheduler.parts),
    'Expiring records of chat messages': () => services.channels.expire(),
    'Indexing for search': () => services.recall.keepUp(),
  };
  own({ close: startUpkeep(chores, logs.for('upkeep')) });
}
