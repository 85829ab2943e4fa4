import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { codeOf } from '../system/error-code.ts';

const PATIENCE_MS = 5000;
/** Most builds of Linux do, which spares a look at every process on the machine. */
const LISTS_CHILDREN = existsSync('/proc/thread-self/children');

interface Process {
  pid: number;
  parent: number;
  /** T is stopped, and Z has ended. */
  state: string;
}

/** Empty if the process has ended meanwhile. */
function fromProc<Value>(read: () => Value[]): Value[] {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ESRCH', 'EACCES'].includes(codeOf(error))) return [];
    throw error;
  }
}

/** Those with these ids, or all. */
async function processes(pids?: number[]): Promise<Process[]> {
  if (process.platform === 'win32') return [];
  const statOf = (pid: number) => fromProc(() => [readFileSync(`/proc/${pid}/stat`, 'latin1').replace(/\(.*\)/s, '')]);
  const lines =
    process.platform === 'linux'
      ? (pids ?? readdirSync('/proc').map(Number).filter(Boolean)).flatMap(statOf)
      : (await promisify(execFile)('/bin/ps', ['-axo', 'pid=,state=,ppid='])).stdout.trim().split('\n');
  const found = lines.map((line) => {
    const [pid, state = '', parent] = line.trim().split(/\s+/, 3);
    return { pid: Number(pid), parent: Number(parent), state: state.charAt(0).toUpperCase() };
  });
  return pids ? found.filter(({ pid }) => pids.includes(pid)) : found;
}

/** A process and all beneath it, parents first. Outside the sandbox, `sudo` can put some beyond reach. */
async function treeOf(root: number): Promise<Process[]> {
  const all = await processes(LISTS_CHILDREN ? idsBeneath(root) : undefined);
  const tree = all.filter(({ pid }) => pid === root);
  for (const { pid } of tree) tree.push(...all.filter(({ parent }) => parent === pid));
  return tree.filter(({ pid }) => signal(pid, 0));
}

function idsBeneath(root: number): number[] {
  const ids = new Set([root]);
  for (const pid of ids) {
    for (const thread of fromProc(() => readdirSync(`/proc/${pid}/task`))) {
      const children = fromProc(
        () => readFileSync(`/proc/${pid}/task/${thread}/children`, 'latin1').match(/\d+/g) ?? [],
      );
      for (const child of children) ids.add(Number(child));
    }
  }
  return [...ids];
}

/** False if the process has ended, or is another user's. */
function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch (error) {
    if (['ESRCH', 'EPERM'].includes(codeOf(error))) return false;
    throw error;
  }
}

/** How often each thread has left the processor. Only Linux tells. */
const activityOf = (tree: Process[]) =>
  tree.flatMap(({ pid }) =>
    fromProc(() =>
      readdirSync(`/proc/${pid}/task`).map((thread) => {
        const status = readFileSync(`/proc/${pid}/task/${thread}/status`, 'latin1');
        return `${thread} ${status.match(/^(State|\w*ctxt_switches):\s+\w+/gm)}`;
      }),
    ),
  );

const isAwake = (thread: string) => /State:\s+[RSD]/.test(thread);

/**
 * Stops a tree where it stands. Parents stop first and go on last, so no shell sees that its job was stopped.
 * Returns what lets it go on, which tells whether it stayed still: a program can set a timer that wakes it.
 */
export async function pauseTree(root: number): Promise<() => Promise<{ stayedStill: boolean }>> {
  const stopped = new Set<number>();
  const isRunning = ({ state }: Process) => !'TZX'.includes(state);
  let pids = [root];
  let before: string[] = [];
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; ) {
    const known = await processes(pids);
    const running = known.filter(isRunning);
    for (const { pid } of running.filter(({ parent }) => !running.some((each) => each.pid === parent))) {
      if (signal(pid, 'SIGSTOP')) stopped.add(pid);
      else pids = pids.filter((each) => each !== pid);
    }
    // A list of children is only whole once their parent has stopped.
    if (running.length > 0) {
      await setTimeout(1);
      continue;
    }
    before = activityOf(known);
    const tree = await treeOf(root);
    pids = tree.map(({ pid }) => pid);
    if (!before.some(isAwake) && !tree.some(isRunning) && `${activityOf(tree)}` === `${before}`) break;
  }
  return async () => {
    const tree = await treeOf(root);
    const stayedStill = activityOf(tree).every((thread) => before.includes(thread) && !/State:\s+[RS]/.test(thread));
    for (const { pid } of tree.toReversed()) if (stopped.has(pid)) signal(pid, 'SIGCONT');
    return { stayedStill };
  };
}

/** Calls `kill`, which must bring the rest down, and waits until it has. */
export async function endTree(root: number, kill: () => void): Promise<void> {
  const pids = (await treeOf(root)).map(({ pid }) => pid);
  kill();
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(5)) {
    if ((await processes(pids)).every(({ state }) => state === 'Z')) return;
  }
}
