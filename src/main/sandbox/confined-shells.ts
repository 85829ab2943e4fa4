import { randomBytes } from 'node:crypto';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Environment } from '../system/paths.ts';
import type { Gate, Outside } from './gate.ts';
import { type Programs, wrap } from './runtime.ts';
import { ShellProcess, WAIT_FOR_COMMAND } from './shell-process.ts';
import { fingerprintOf, type View } from './view.ts';

const SOCKET_PATH_BYTES = 100;

export interface Confinement {
  view: View;
  env: Environment;
  /** Whether it gets a gate. Without one it has no network at all, and starts sooner. */
  gated: boolean;
}

export interface ConfinedShell {
  shell: ShellProcess;
  gate: Gate | null;
  fingerprint: string;
}

export const fingerprintFor = ({ view, env, gated }: Confinement) => fingerprintOf(view) + JSON.stringify([env, gated]);

/** Starts shells in the sandbox, each with its own mounts and its own gate to the network. */
export class ConfinedShells {
  readonly #programs: Programs;
  readonly #folder: string;
  readonly #outside: Outside;
  readonly #name = randomBytes(4).toString('hex');
  readonly #socketsInUse = new Set<string>();
  /** Wrapping blocks the thread for some milliseconds, and the next command mostly needs the same again. */
  readonly #wrapped = new Map<string, string[]>();

  constructor(programs: Programs, folder: string, outside: Outside) {
    this.#programs = programs;
    this.#folder = folder;
    this.#outside = outside;
  }

  async start(confinement: Confinement): Promise<ConfinedShell> {
    const { program, gate, fingerprint, release } = await this.prepare(confinement, WAIT_FOR_COMMAND);
    const { bash, bwrap } = this.#programs;
    try {
      const shell = (bwrap ? ShellProcess.selfEnding : ShellProcess.supervised)(bash, program, confinement.env);
      void shell.ended.then(release);
      return { shell, gate, fingerprint };
    } catch (error) {
      release();
      throw error;
    }
  }

  /** The program that runs `script` confined, and its gate. Call `release` once it has ended. */
  async prepare(confinement: Confinement, script: string, terminal = false) {
    const { view, gated } = confinement;
    const programs = this.#programs;
    const gate = gated ? new (await import('./gate.ts')).Gate(this.#outside) : null;
    const socket = gate && programs.bwrap ? this.#takeSocket() : '';
    const release = () => {
      gate?.close();
      this.#socketsInUse.delete(socket);
    };
    try {
      const proxy = await (socket ? gate?.listenAt(socket) : gate?.listenOnLoopback());
      const fingerprint = fingerprintFor(confinement);
      const key = fingerprint + JSON.stringify([proxy, script]);
      const program = this.#wrapped.get(key) ?? (await wrap({ script, view, programs, proxy, terminal }));
      if (this.#wrapped.size > 8) this.#wrapped.clear();
      this.#wrapped.set(key, program);
      return { program, programs, gate, fingerprint, release };
    } catch (error) {
      release();
      throw error;
    }
  }

  #takeSocket(): string {
    const folder = Buffer.byteLength(this.#folder) + 24 < SOCKET_PATH_BYTES ? this.#folder : tmpdir();
    for (let number = 0; ; number++) {
      const socket = path.join(folder, `yabby-${this.#name}-${number}.sock`);
      if (this.#socketsInUse.has(socket)) continue;
      this.#socketsInUse.add(socket);
      return socket;
    }
  }
}
