import { words } from '../../system/words.ts';
import type { Call, Parsed } from './parse.ts';

/** These have no way to write a file or to start another program. */
const ONLY_READ = new Set(
  words(`
  : [ [[ basename cal cat cd cksum cmp column comm cut date df diff dirname du echo egrep exit expand expr false fgrep fmt
  fold grep groups head hexdump id join jq ls md5sum nl nproc od paste printenv printf pwd read readlink realpath rev
  seq sha1sum sha256sum sha512sum shasum sleep stat strings tac tail test tr true type uname wc which whoami yes zcat`),
);

const GIT_READS = words('status log diff show blame ls-files ls-tree rev-parse rev-list shortlog describe cat-file');

const without = (option: RegExp) => (args: string[]) => !args.some((arg) => option.test(arg));

/** These read unless an argument says otherwise, so every argument must be known. */
const READ_WITH: Record<string, (args: string[]) => boolean> = {
  env: (args) => args.length === 0,
  file: without(/^-\w*C|^--c/),
  find: without(/^-(delete|exec|ok|fprint|fls)/),
  git: ([action = '', ...args]) => GIT_READS.includes(action) && without(/^--(ou|ext)/)(args),
  rg: without(/^--(pre|hostname-bin)/),
  sed: ([flag, script = '', ...files]) => flag === '-n' && /^[\d,$]+p$/.test(script) && without(/^-/)(files),
  sort: without(/^-\w*o|^--(o|co)/),
  tree: without(/^-\w*[oR]/),
  uniq: (args) => args.every((arg) => /^-[a-z]/.test(arg)),
};

export function onlyReads([program, ...args]: Call): boolean {
  if (!program) return false;
  if (ONLY_READ.has(program)) return true;
  return Object.hasOwn(READ_WITH, program) && args.every((arg) => arg !== null) && !!READ_WITH[program]?.(args);
}

/** Such a command gets its folder read-only, so a mistake here costs a blocked write and never a lost one. */
export const isReadOnly = (parsed: Parsed | null) => !!parsed?.onlyCalls && parsed.calls.every(onlyReads);
