// `.ci/with-electron npm run bench -- desktop`: the app as seen from outside, with no debugger attached.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { desktopEnvironment, ELECTRON, ROOT } from '../e2e/desktop/environment.ts';
import { focusedWindow, MAIN, QUICK, xdotool } from '../e2e/desktop/screen.ts';
import { startClaude } from '../test/claude-server.ts';
import { until } from '../test/until.ts';
import { medianOf, timed, treeMemory } from './measures.ts';

const STARTS = 5;
const PRESSES = 11;
const IDLE_MS = 15_000;

assert.ok(ELECTRON, 'Run this under .ci/with-electron');
const claude = await startClaude({ strict: false });
const inFront = (title) => until(async () => (await focusedWindow()) === title);
const show = (measure, value, unit) => console.log(`| ${measure} | ${value.toFixed(0)} ${unit} |`);

let app = null;
const quit = async () => app?.kill() && once(app, 'exit');
try {
  const start = await medianOf(STARTS, async () => {
    await quit();
    return timed(async () => {
      app = spawn(ELECTRON, [ROOT], { env: desktopEnvironment(claude), stdio: 'ignore' });
      await inFront(MAIN);
    });
  });
  show(`Process start to a focused window, new data folder, median of ${STARTS}`, start, 'ms');

  await sleep(IDLE_MS);
  show('Memory 15 s later, PSS of the process tree, both windows', treeMemory(app.pid, 'Pss'), 'MiB');

  const press = await medianOf(PRESSES, async () => {
    const taken = await timed(() => xdotool('key', 'ctrl+shift+space').then(() => inFront(QUICK)));
    await xdotool('key', 'Escape');
    await inFront(MAIN);
    return taken;
  });
  show(`Hotkey to a focused quick prompt, with xdotool's own time, median of ${PRESSES}`, press, 'ms');
  show('Quit', await timed(quit), 'ms');
} finally {
  await quit();
  await claude.close();
}
