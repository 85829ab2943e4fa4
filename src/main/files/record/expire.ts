import { exists } from '../disk/version.ts';
import type { Workshop } from '../workshop.ts';
import { KEEP_MS } from './change-sets.ts';
import { packOf } from './sweep.ts';

/** Drops the runs whose time is over, and what only they kept. Nothing else may be going on. Returns their ids. */
export async function expire(workshop: Workshop, now: number): Promise<string[]> {
  const { store, home, sets, ledger, jobs, holding, quota, log } = workshop;
  const before = now - KEEP_MS;
  const expired: string[] = [];
  for (const runId of sets.touchedBefore(before)) {
    const changes = await ledger.changesOf(runId);
    try {
      if (changes.length > 0) await jobs.threads.run('discard', { store, home, changes });
      ledger.remove(runId);
      expired.push(runId);
    } catch (error) {
      log.warn('Expired changes are kept for now', { runId, error: String(error) });
    }
  }
  if (!exists(store)) return expired;
  const inUse = new Set<string>();
  for (const runId of sets.touchedBefore()) {
    for (const change of await ledger.changesOf(runId)) {
      inUse.add(packOf(change.before)).add(packOf(change.after));
      if (change.held) inUse.add(change.held);
    }
    await new Promise(setImmediate);
  }
  const areas = [holding.mainArea, ...holding.otherAreas()];
  await jobs.threads.run('sweep', { store, home, areas, inUse, before });
  quota.recount();
  return expired;
}
