import type { FileChange } from '../../../contract/changes.ts';
import { identityOf, within } from '../../sandbox/view.ts';
import { overlaps } from '../../system/inside.ts';
import { findSelfRunning, lockedFor } from './locked-files.ts';
import type { Parsed } from './parse.ts';
import { gitConfigsAmong, plantsCode } from './take-back.ts';

/** Keeps one command from leaving behind something that runs later, outside the sandbox. */
export interface Guard {
  /** What the sandbox is to keep read-only. */
  locked: string[];
  /** Which of the changes that were seen must be taken back. */
  planted(changes: FileChange[]): FileChange[];
}

interface Scope {
  writable: string[];
  /** Self-running files that the owner has let this command change. */
  approved: string[];
  forbidden: string[];
  sandboxed: boolean;
}

export function guardFor(parsed: Parsed | null, { writable, approved, forbidden, sandboxed }: Scope): Guard {
  const selfRunning = findSelfRunning(writable).filter((file) => !approved.some((each) => overlaps(each, file)));
  const configs = gitConfigsAmong(selfRunning);
  const locked = sandboxed ? lockedFor(parsed, selfRunning) : [];
  const identities = locked.map(identityOf);
  // The sandbox can only hide what exists, so a command could make a first ~/.ssh.
  const absentSecrets = forbidden.filter((each) => sandboxed && within(writable, each) && !identityOf(each));
  return {
    locked,
    planted(changes) {
      // The command could not write there, so a change is the user's own save.
      const stayedLocked = locked.filter((file, index) => identityOf(file) === identities[index]);
      const bringsSecret = ({ action, path, type }: FileChange) =>
        action !== 'deleted' &&
        (within(absentSecrets, path) ||
          ((type === 'link' || action === 'moved') && absentSecrets.some((each) => overlaps(each, path))));
      return changes.filter(
        (change) =>
          !within([...approved, ...stayedLocked], change.path) && (plantsCode(change, configs) || bringsSecret(change)),
      );
    },
  };
}
