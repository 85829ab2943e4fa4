import { randomBytes } from 'node:crypto';
import { renameSync } from 'node:fs';
import type { FileChange } from '../../../contract/changes.ts';
import { linkedSelfRunning } from '../../permissions/disguises.ts';
import { runsByItself } from '../../permissions/protected-paths.ts';
import { identityOf, within } from '../../sandbox/view.ts';
import { isInside, overlaps } from '../../system/inside.ts';
import { realEntry } from '../../system/real-path.ts';
import { findSelfRunning, lockedFor } from './locked-files.ts';
import type { Parsed } from './parse.ts';
import { gitConfigsAmong, plantsCode } from './take-back.ts';

/** Keeps one command from leaving behind something that runs later, outside the sandbox. */
export interface Guard {
  /** What the sandbox is to keep read-only. */
  locked: string[];
  /** Renames what has appeared where credentials belong, which undo never looks at. Returns notes for the model. */
  setSecretsAside(): string[];
  /** Which of the changes that were seen must be taken back. */
  planted(changes: FileChange[]): FileChange[];
}

interface Scope {
  writable: string[];
  /** What the call asked to change. The policy has asked the owner about those that run by themselves. */
  listed: string[];
  /** The home folder and the granted ones, whose start-up files may be links into `writable`. */
  linking: string[];
  forbidden: string[];
  sandboxed: boolean;
}

export function guardFor(parsed: Parsed | null, { writable, listed, linking, forbidden, sandboxed }: Scope): Guard {
  const linked = writable.length > 0 ? linkedSelfRunning(linking).filter((file) => within(writable, file)) : [];
  const approved = listed.filter((each) => runsByItself(each) || within(linked, each));
  const selfRunning = [...findSelfRunning(writable), ...linked].filter(
    (file) => !approved.some((each) => overlaps(each, file)),
  );
  const configs = gitConfigsAmong(selfRunning);
  const locked = sandboxed ? lockedFor(parsed, selfRunning) : [];
  const identities = locked.map(identityOf);
  // The sandbox can only hide what exists, so a command could make a first ~/.ssh.
  const absentSecrets = forbidden.filter((each) => sandboxed && within(writable, each) && !identityOf(each));
  return {
    locked,
    setSecretsAside: () => absentSecrets.filter((each) => identityOf(each) && isDirect(each)).map(setAside),
    planted(changes) {
      // The command could not write there, so a change is the user's own save.
      const stayedLocked = locked.filter((file, index) => identityOf(file) === identities[index]);
      const leadsToSecret = ({ path, type }: FileChange) =>
        type === 'link' && absentSecrets.some((each) => isInside(path, each));
      const runsLater = (change: FileChange) =>
        plantsCode(change, configs) || within(linked, change.path) || leadsToSecret(change);
      const exempt = [...approved, ...stayedLocked];
      return changes.filter(
        (change) => change.action !== 'deleted' && !within(exempt, change.path) && runsLater(change),
      );
    },
  };
}

const isDirect = (location: string) => realEntry(location) === location;

function setAside(location: string): string {
  const aside = `${location}.set-aside-${randomBytes(3).toString('hex')}`;
  renameSync(location, aside);
  return `Commands may not make ${location}, so it was renamed to ${aside}. Tell the user.`;
}
