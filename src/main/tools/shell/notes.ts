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
    .map((file) => shorten(isInside(folder, file) ? path.relative(folder, file) || '.' : file, 120));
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
