import type { FileChange } from '../../../contract/changes.ts';
import type { FileBroker } from '../../files/broker.ts';
import { grantedFolders } from '../../permissions/granted.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { CallContext, Execution } from '../tool.ts';
import type { Files } from './confinement.ts';
import { type Guard, guardFor } from './guard.ts';
import { changesNote } from './notes.ts';
import type { Parsed } from './parse.ts';
import { takeBack } from './take-back.ts';

interface Scope {
  working: string | null;
  writes: string[];
  /** The paths that the policy has judged, and that may so be changed even if they run by themselves. */
  listed: string[];
  parsed: Parsed | null;
  sandboxed: boolean;
}

interface Parts {
  sandbox: Sandbox;
  broker: FileBroker;
  context: CallContext;
  execution: Pick<Execution, 'signal' | 'grants' | 'ask' | 'begin'>;
}

/** Saves what a program may change, lets it `work`, compares, and takes back what it planted. */
export async function guarded<Value>(scope: Scope, parts: Parts, work: (files: Files) => Promise<Value>) {
  const { working, writes, listed, parsed, sandboxed } = scope;
  const { broker, context, execution } = parts;
  const watch = working || writes.length > 0 ? await broker.watch({ working, writes }, context, execution) : null;

  const notes = [...(watch?.notes ?? [])];
  let guard: Guard | undefined;
  let changes: FileChange[] = [];
  let value: Value;
  let takenBack = false;
  try {
    const writable = watch?.writable ?? [];
    const { home, forbidden } = parts.sandbox;
    const granted = grantedFolders(execution.grants);
    guard = guardFor(parsed, { writable, listed, home, granted, forbidden, sandboxed });
    watch?.remember(guard.findings);
    value = await work({ writable, locked: guard.locked, held: watch?.locked ?? [] });
  } finally {
    try {
      notes.push(...(guard?.setSecretsAside() ?? []));
    } finally {
      changes = (await watch?.finish()) ?? [];
    }
    const planted = guard?.planted(changes) ?? [];
    if (planted.length > 0) {
      const { kept, note } = await takeBack(planted, parts);
      notes.push(note);
      takenBack = !kept;
      const gone = new Set(kept ? [] : planted);
      changes = changes.filter((change) => !gone.has(change));
    }
  }
  return { value, notes: [...notes, ...changesNote(changes, context.workingFolder)], takenBack };
}
