import type { Log } from '../system/log.ts';
import { type ConfinedShell, type ConfinedShells, type Confinement, fingerprintFor } from './confined-shells.ts';

const IDLE_MS = 10_000;

interface Spare {
  starting: Promise<ConfinedShell | null>;
  timer: NodeJS.Timeout;
}

/**
 * Starting a sandbox takes longer than most commands do, so the next one starts while the model thinks. A spare runs
 * one command, and only if a new sandbox would have the very same mounts. There is at most one with a gate and one
 * without.
 */
export class Spares {
  readonly #spares = new Map<boolean, Spare>();
  readonly #ending = new Set<Promise<unknown>>();
  readonly shells: ConfinedShells;
  readonly #log: Log;

  constructor(shells: ConfinedShells, log: Log) {
    this.shells = shells;
    this.#log = log;
  }

  /** A spare if it fits, or else a new shell. */
  async take(confinement: Confinement): Promise<ConfinedShell> {
    const spare = await this.#remove(confinement.gated);
    if (spare?.shell.alive && spare.fingerprint === fingerprintFor(confinement)) return spare;
    this.#end(spare);
    return this.shells.start(confinement);
  }

  prepare(gated: boolean, confinement: () => Confinement): void {
    if (this.#spares.has(gated)) return;
    const start = async () => this.shells.start(confinement());
    const starting = start().catch((error) => {
      this.#log.debug('No spare sandbox was started', { error });
      return null;
    });
    this.#spares.set(gated, { starting, timer: setTimeout(() => this.#end(this.#remove(gated)), IDLE_MS) });
  }

  async close(): Promise<void> {
    for (const gated of this.#spares.keys()) this.#end(this.#remove(gated));
    await Promise.all(this.#ending);
  }

  #remove(gated: boolean) {
    const spare = this.#spares.get(gated);
    this.#spares.delete(gated);
    clearTimeout(spare?.timer);
    return spare?.starting;
  }

  #end(spare: Spare['starting'] | ConfinedShell | null | undefined): void {
    const ending = Promise.resolve(spare).then((started) => started?.shell.end());
    this.#ending.add(ending);
    void ending.then(() => this.#ending.delete(ending));
  }
}
