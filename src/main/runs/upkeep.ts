import { toProblem } from '../../contract/errors.ts';
import type { Log } from '../system/log.ts';

const FIRST_AFTER_MS = 60_000;
const EVERY_MS = 60 * 60_000;

/** Does the chores once Yabby has settled, and hourly from then on. Each knows whether it is due. Returns a way to stop. */
export function startUpkeep(chores: Record<string, () => Promise<unknown>>, log: Log): () => void {
  const round = () => {
    timer = setTimeout(round, EVERY_MS).unref();
    for (const [name, chore] of Object.entries(chores)) {
      chore().catch((error) => log.error(`${name} failed`, { reason: toProblem(error).message }));
    }
  };
  let timer = setTimeout(round, FIRST_AFTER_MS).unref();
  return () => clearTimeout(timer);
}
