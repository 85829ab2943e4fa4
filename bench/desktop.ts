// `.ci/with-electron npm run bench -- desktop [launch memory hotkey streaming opening]`: Yabby against an empty window.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { desktopEnvironment, ELECTRON } from '../e2e/desktop/environment.ts';
import { startClaude } from '../test/claude-server.ts';
import { APPS, withApp } from './desktop/app.ts';
import { hotkeyMs } from './desktop/hotkey.ts';
import { openingMs, writeConversations } from './desktop/opening.ts';
import { REPLIES, typeDuring } from './desktop/streaming.ts';
import { figure, median, treeMemory } from './measures.ts';

const IDLE_MS = 15_000;

assert.ok(ELECTRON, 'Run this under .ci/with-electron');
const claude = await startClaude({ strict: false });
const fresh = () => desktopEnvironment(claude);

/** The median for each of two things, measured in turns. */
async function inTurns(rounds, pair, measure) {
  const values = pair.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [place, each] of pair.entries()) values[place].push(await measure(each));
  }
  return values.map(median);
}
const bothApps = (rounds, measure) => inTurns(rounds, [APPS.yabby, APPS.empty], measure);

function show(measure, [ours, theirs], unit, { times, under }) {
  const isMet = times ? ours <= times * theirs : ours < under;
  const goal = times ? `${times}x` : figure(under, unit);
  const cells = [measure, figure(ours, unit), figure(theirs, unit), `${(ours / theirs).toFixed(2)}x`, goal];
  console.log(`| ${cells.join(' | ')} | ${isMet ? 'met' : 'MISSED'} |`);
}

const ROWS = {
  async launch() {
    const launch = (entry, env) => withApp(entry, env, (app) => sleep(1000, app.launchMs));
    const first = await bothApps(5, (entry) => launch(entry, fresh()));
    show('Launch to a composer that takes input, new data folder', first, 'ms', { times: 1.5 });
    const used = { [APPS.yabby]: fresh(), [APPS.empty]: fresh() };
    await bothApps(1, (entry) => launch(entry, used[entry]));
    show('The same, every later launch', await bothApps(9, (entry) => launch(entry, used[entry])), 'ms', {
      times: 1.5,
    });
  },

  async memory() {
    const idle = (app) => sleep(IDLE_MS).then(() => treeMemory(app.pid, 'Pss'));
    show('Memory 15 s later', await bothApps(1, (entry) => withApp(entry, fresh(), idle)), 'MiB', { times: 1.5 });
  },

  async hotkey() {
    const taken = await bothApps(3, (entry) => withApp(entry, fresh(), hotkeyMs, ['--with-prompt']));
    show('Hotkey to a focused quick prompt', taken, 'ms', { under: 50 });
  },

  async streaming() {
    const empty = await withApp(APPS.empty, fresh(), typeDuring);
    for (const [name, reply] of Object.entries(REPLIES)) {
      const yabby = await withApp(APPS.yabby, fresh(), (app) => typeDuring(app, claude, reply()));
      for (const part of ['page', 'main']) {
        const where = `${part === 'page' ? 'renderer' : 'main process'} (${figure(yabby[part].cpuMs, 'ms')} of CPU)`;
        show(`Longest task, ${name}, ${where}`, [yabby[part].ms, empty[part].ms], 'ms', { under: 50 });
      }
    }
  },

  async opening() {
    const [env, sizes] = [fresh(), [10_000, 10]];
    writeConversations(env, sizes);
    const taken = await withApp(APPS.yabby, env, (app) => inTurns(11, sizes, (size) => app.inPage(openingMs, size)));
    show('Opening 10,000 messages, against 10', taken, 'ms', { times: 2 });
  },
};

try {
  const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ROWS);
  for (const name of chosen) assert.ok(ROWS[name], `"${name}" is none of: ${Object.keys(ROWS).join(', ')}`);
  console.log('| Measure | Yabby | Empty window | Ratio | Goal | |\n|---|---|---|---|---|---|');
  for (const name of chosen) await ROWS[name]();
} finally {
  await claude.close();
}
