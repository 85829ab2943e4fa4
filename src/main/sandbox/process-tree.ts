import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';

const PATIENCE_MS = 5000;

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
    if (['ENOENT', 'ESRCH', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '')) return [];
    throw error;
  }
}

async function allProcesses(): Promise<Process[]> {
  if (process.platform === 'win32') return [];
  const lines =
    process.platform === 'linux'
      ? readdirSync('/proc')
          .filter((name) => /^\d+$/.test(name))
          .flatMap((pid) => fromProc(() => [readFileSync(`/proc/${pid}/stat`, 'latin1').replace(/\(.*\)/s, '')]))
      : (await promisify(execFile)('/bin/ps', ['-axo', 'pid=,state=,ppid='])).stdout.trim().split('\n');
  return lines.map((line) => {
    const [pid, state = '', parent] = line.trim().split(/\s+/, 3);
    return { pid: Number(pid), parent: Number(parent), state: state.charAt(0).toUpperCase() };
  });
}

/** A process and all beneath it, parents first. */
async function treeOf(root: number): Promise<Process[]> {
  const all = await allProcesses();
  const tree = all.filter(({ pid }) => pid === root);
  for (const { pid } of tree) tree.push(...all.filter(({ parent }) => parent === pid));
  return tree;
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    // It has ended, or outside the sandbox has become another user's.
    if (!['ESRCH', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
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
  let before: string[] = [];
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(1)) {
    const tree = await treeOf(root);
    const running = tree.filter(({ state }) => !'TZX'.includes(state));
    for (const { pid } of running.filter(({ parent }) => !running.some((each) => each.pid === parent))) {
      signal(pid, 'SIGSTOP');
      stopped.add(pid);
    }
    const earlier = before;
    before = running.length > 0 ? [] : activityOf(tree);
    if (running.length === 0 && !before.some(isAwake) && `${earlier}` === `${before}`) break;
  }
  return async () => {
    const tree = await treeOf(root);
    const stayedStill = activityOf(tree).every((thread) => before.includes(thread) && !isAwake(thread));
    for (const { pid } of tree.toReversed()) if (stopped.has(pid)) signal(pid, 'SIGCONT');
    return { stayedStill };
  };
}

/** Calls `kill`, which must bring the rest down, and waits until it has. */
export async function endTree(root: number, kill: () => void): Promise<void> {
  const tree = new Set((await treeOf(root)).map(({ pid }) => pid));
  kill();
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(5)) {
    if (!(await allProcesses()).some(({ pid, state }) => tree.has(pid) && state !== 'Z')) return;
  }
}
