import { statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { YabbyError } from '../../../contract/errors.ts';
import { plural } from '../../../contract/plural.ts';
import { grantedHosts } from '../../permissions/granted.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { Finished } from '../../sandbox/shell-process.ts';
import type { Environment } from '../../system/paths.ts';
import type { Execution } from '../tool.ts';
import { launchOf } from './launch.ts';
import type { Manifest } from './manifest.ts';
import type { Staging } from './staging.ts';

/** A bundled tool may hand a whole document to the tool that pages it. */
const RESULT_MIB = { bundled: 64, users: 4 };
const WATCH_MS = 50;

/** A tool's folder, ready to run. */
export interface Program {
  manifest: Manifest;
  folder: string;
  /** What it may always read: its own code. */
  code: string[];
  bundled: boolean;
  /** Fetched only when it starts. */
  secrets?(): Promise<Environment>;
}

export interface Job {
  input: unknown;
  readable: string[];
  /** Those to read that lie in the conversation's scratch folder, which the sandbox would hide as Yabby's own. */
  attached: string[];
  staging: Staging;
  sandboxed: boolean;
  /** Called just before the program starts. */
  begin(): void;
}

export interface Ended {
  printed: Buffer;
  /** What it wrote to standard error. */
  said: string;
  exitCode: number | null;
  /** Hosts that the gate kept it from. */
  refused: string[];
}

/** Runs a program once. Throws if Yabby had to end it. */
export async function runChild(program: Program, job: Job, sandbox: Sandbox, execution: Execution): Promise<Ended> {
  const { name, command, hosts, timeout, memory } = program.manifest;
  const { folder } = job.staging;
  const files = { input: path.join(folder, '.arguments.json'), output: path.join(folder, '.result.json') };
  await Promise.all([writeFile(files.input, `${JSON.stringify(job.input)}\n`), writeFile(files.output, '')]);
  const launch = launchOf(command, files, memory);

  const mostMib = program.bundled ? RESULT_MIB.bundled : RESULT_MIB.users;
  const flooded = new AbortController();
  const measure = () => sizeOf(files.output) > mostMib * 2 ** 20 && flooded.abort();
  const running = {
    command: launch.command,
    folder: program.folder,
    variables: { ...(await program.secrets?.()), ...launch.variables, TMPDIR: folder },
    timeoutMs: timeout * 1000,
    signal: AbortSignal.any([execution.signal, flooded.signal]),
    begin: job.begin,
    progress: (text: string) => execution.progress(text),
  };
  const privateHosts = grantedHosts(execution.grants);
  const watching = setInterval(measure, WATCH_MS);
  const starting: Promise<Finished & { refusals?: { host: string }[] }> = job.sandboxed
    ? sandbox.runConfined({
        ...running,
        access: { scratch: folder, readable: job.readable, writable: [], locked: [] },
        network: hosts.length > 0 ? { hosts, privateHosts, purpose: `tool ${name}` } : null,
        program: [...program.code, ...launch.readable, ...job.attached],
      })
    : sandbox.runUnconfined(running, { withKeys: false });
  const { output, exitCode, endedBy, refusals = [] } = await starting.finally(() => clearInterval(watching));

  execution.signal.throwIfAborted();
  measure();
  const ended = (why: string) => new YabbyError('failed', `${name} was ended, because ${why}. No file was changed.`);
  if (flooded.signal.aborted) throw ended(`it printed more than the ${mostMib} MiB that a result may be`);
  if (endedBy === 'output') throw ended('it flooded standard error');
  if (endedBy === 'timeout') throw ended(`it had not finished after ${plural(timeout, 'second')}`);
  const printed = await job.staging.read(files.output, mostMib * 2 ** 20);
  return { printed, said: output, exitCode, refused: refusals.map(({ host }) => host) };
}

/** Whatever the program has put in the file's place is refused when it is read. */
function sizeOf(file: string): number {
  try {
    return statSync(file).size;
  } catch {
    return 0;
  }
}
