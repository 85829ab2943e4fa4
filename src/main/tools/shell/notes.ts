import path from 'node:path';
import type { FileChange } from '../../../contract/changes.ts';
import type { Refusal } from '../../sandbox/gate.ts';
import { isInside } from '../../system/inside.ts';
import { shorten } from '../../system/shorten.ts';

const NAMED = 5;

/** "a.txt, b.txt and 3 more". */
export function listOf(files: string[], folder: string): string {
  const names = files
    .slice(0, NAMED)
    .map((file) => shorten(isInside(folder, file) ? path.relative(folder, file) : file, 120));
  return names.join(', ') + (files.length > NAMED ? ` and ${(files.length - NAMED).toLocaleString('en')} more` : '');
}

/** What changed, from the comparison and never from what the command printed. */
export function changesNote(changes: FileChange[], folder: string): string[] {
  const inRepository = /^(.*?[\\/]\.git)[\\/].*/s;
  const parts = (['created', 'modified', 'moved', 'deleted'] as const).flatMap((action) => {
    const files = changes.filter((change) => change.action === action && !inRepository.test(change.path));
    return files.length > 0
      ? `${action} ${listOf(
          files.map((change) => change.path),
          folder,
        )}`
      : [];
  });
  if (changes.some((change) => inRepository.test(change.path))) parts.push("git's own files");
  return parts.length > 0 ? [`Changed: ${parts.join('; ')}.`] : [];
}

const REFUSALS: Record<Refusal['why'], (hosts: string[]) => string> = {
  unlisted: (hosts) =>
    `The sandbox blocked the network. If it is needed, run again with hosts: ${JSON.stringify(hosts)}.`,
  private: (hosts) =>
    `Blocked as private: ${hosts.join(', ')}. Only the user can allow that, as name:port in Settings.`,
  offline: (hosts) =>
    `Yabby is offline, so it did not contact ${hosts.join(', ')}. The user can go online in Settings.`,
};

export const refusalNotes = (refusals: Refusal[]) =>
  Object.entries(REFUSALS).flatMap(([why, note]) => {
    const hosts = refusals.filter((refusal) => refusal.why === why).map(({ host }) => shorten(host, 260));
    return hosts.length > 0 ? note(hosts) : [];
  });

const BLOCKED_WRITE = /Read-only file system|EROFS|Device or resource busy|EBUSY/i;
const BLOCKED_ON_MACOS = /Operation not permitted/;
const NO_NETWORK = /Could not resolve host|name resolution|EAI_AGAIN|ENETUNREACH|Network is unreachable/i;
const NOT_THERE =
  /(?:^|[\s'"‘])(\/[^\s'"’:]+)['"’]?: (?:No such file|Directory nonexistent)|(?:ENOENT|No such file)[^\n/]{0,60}'(\/[^']+)'/gm;

/** The kernel tells only the command what it refused, so this goes by what the command printed. */
export function blockedNotes(output: string, { locked, visible }: { locked: string[]; visible: string[] }): string[] {
  const ends = output.length > 40_000 ? `${output.slice(0, 20_000)}\n${output.slice(-20_000)}` : output;
  const notes: string[] = [];
  if (BLOCKED_WRITE.test(ends) || (process.platform === 'darwin' && BLOCKED_ON_MACOS.test(ends))) {
    notes.push('The sandbox blocked a write. List the folder in `writes`, or use $TMPDIR for temporary files.');
    const named = locked.filter(
      (file) => ends.includes(file.split(path.sep).slice(-2).join('/')) || ends.includes(`${path.basename(file)}:`),
    );
    if (named.length > 0)
      notes.push(`Other programs run ${named.slice(0, NAMED).join(', ')}, so list that path itself.`);
  }
  const missing = [...ends.matchAll(NOT_THERE)].map(([, bare, quoted]) => bare ?? quoted ?? '');
  const hidden = missing.find((file) => !visible.some((folder) => isInside(folder, file)));
  if (hidden) {
    notes.push(
      `${shorten(hidden, 200)} is outside the granted folders, so commands cannot see it. To ask for it, list its folder in \`writes\`, or use a file tool.`,
    );
  }
  if (NO_NETWORK.test(ends)) notes.push('Only the `hosts` that a command lists can be reached, through $HTTPS_PROXY.');
  return notes;
}
