import path from 'node:path';
import { quoted } from '../../sandbox/shell-process.ts';
import type { Environment } from '../../system/paths.ts';
import { realPath } from '../../system/real-path.ts';

/** Leaves room for buffers and threads, so that Node mostly says itself that it ran out. */
const HEAP_SHARE = 0.75;
/** Node maps this much for compiled code and stacks before it uses any, and the limit would count it. */
const NODE_RESERVES_MIB = 640;
const LARGEST_FILE_KIB = 4 * 2 ** 20;

export interface Launch {
  command: string;
  variables: Environment;
  /** What the program's runtime needs to read. */
  readable: string[];
}

/** Electron needs the libraries that it ships with: beside it, or on macOS one folder up. */
function ownRuntime(): string {
  const program = realPath(process.execPath);
  if (!process.versions.electron) return program;
  return process.platform === 'darwin' ? path.resolve(program, '../..') : path.dirname(program);
}

function forBash(words: string[], input: string, output: string, memory: number): string {
  // macOS does not enforce a limit on data. A lower limit that is already in force stays.
  const limits = `ulimit -c 0; ulimit -f ${LARGEST_FILE_KIB} 2>/dev/null; ulimit -d ${memory * 1024} 2>/dev/null`;
  return `${limits}; exec ${words.map(quoted).join(' ')} <${quoted(input)} >${quoted(output)}`;
}

/** PowerShell's own redirection would re-encode the text, so cmd does it. */
function forPowerShell(words: string[], input: string, output: string): string {
  const line = `${words.map((word) => `"${word.replaceAll('"', '""')}"`).join(' ')} <"${input}" >"${output}"`;
  return `cmd /d /s /c --% "${line}"`;
}

/** The shell line that runs a program between two files. `node` is Yabby's own, so that nobody has to install one. */
export function launchOf(command: string[], files: { input: string; output: string }, memory: number): Launch {
  const [program, ...rest] = command;
  const isNode = program === 'node';
  const words = isNode
    ? [realPath(process.execPath), `--max-old-space-size=${Math.floor(memory * HEAP_SHARE)}`, ...rest]
    : command;
  const mapped = isNode ? memory + NODE_RESERVES_MIB : memory;
  return {
    command: (process.platform === 'win32' ? forPowerShell : forBash)(words, files.input, files.output, mapped),
    // Python would otherwise write its caches into the tool's folder, which would count as a change to the tool.
    variables: { PYTHONDONTWRITEBYTECODE: '1', PYTHONUTF8: '1', ...(isNode && { ELECTRON_RUN_AS_NODE: '1' }) },
    readable: isNode ? [ownRuntime()] : [],
  };
}
