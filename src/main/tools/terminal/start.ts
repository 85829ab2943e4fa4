import { mkdirSync } from 'node:fs';
import type { FileBroker, Watch } from '../../files/broker.ts';
import { grantedFolders, grantedHosts } from '../../permissions/granted.ts';
import { TERMINAL_SCRIPT } from '../../sandbox/pty.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { within } from '../../sandbox/view.ts';
import { outermost } from '../../system/inside.ts';
import { beginOutside, confinementFor } from '../shell/confinement.ts';
import { guardFor } from '../shell/guard.ts';
import type { Call, FolderWatch, Writer } from './folder-watch.ts';
import type { OpenTerminal } from './open-terminal.ts';

export { OpenTerminal } from './open-terminal.ts';

interface Parts extends Call {
  sandbox: Sandbox;
  broker: FileBroker;
  folders: FolderWatch;
}

/** Starts a terminal as `shell` would its command: saved first, confined and guarded. Returns notes for the model. */
export async function startTerminal(terminal: OpenTerminal, parts: Parts): Promise<string[]> {
  const { sandbox, folders, context, execution } = parts;
  const { command, folder, working, writes, hosts, sandboxed, outside } = terminal.request;
  const listed = working ? [working, ...writes] : writes;
  const notes = sandboxed ? [] : ['It runs outside the sandbox. Undo covers only the working folder and `writes`.'];
  mkdirSync(context.scratchFolder, { recursive: true });

  async function start(watch?: Watch): Promise<Writer> {
    notes.push(...(watch?.notes ?? []));
    const writable = outermost(listed.filter((each) => within(watch?.writable ?? [], each)));
    const { home, forbidden } = sandbox;
    const granted = grantedFolders(execution.grants);
    // What it is told later cannot be known now, so every self-running file stays locked.
    const guard = guardFor(null, { writable, listed, home, granted, forbidden, sandboxed });
    watch?.remember(guard.findings);
    if (sandboxed) {
      const { access, explain } = confinementFor({ writable, locked: guard.locked, held: watch?.locked ?? [] }, parts);
      terminal.explain = explain;
      const network = { hosts, privateHosts: grantedHosts(execution.grants), purpose: 'terminal' };
      await terminal.start(
        await sandbox.confinedLaunch(TERMINAL_SCRIPT, { command, folder, access, network, terminal: true }),
        execution,
      );
    } else {
      const launch = await sandbox.unconfinedLaunch(TERMINAL_SCRIPT, { withKeys: outside });
      await terminal.start(launch, { ...execution, begin: beginOutside(command, parts) });
    }
    return { writable, guard, ended: terminal.ended, pause: () => terminal.pause(), resume: () => terminal.resume() };
  }

  await (listed.length > 0 ? folders.add({ working, writes }, parts, start) : start());
  return notes;
}
