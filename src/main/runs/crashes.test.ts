import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import * as fc from 'fast-check';
import { setUpComputer } from '../../../test/command.ts';
import { needsSandbox } from '../../../test/programs.ts';
import { openSocket } from '../../../test/socket.ts';
import { until } from '../../../test/until.ts';
import { call } from '../../contract/call.ts';
import { openCore } from '../compose.ts';

const POINTS = Number(process.env.YABBY_CRASH_POINTS ?? 8);
const PHASES = ['run', 'run', 'undo', 'run', 'run', 'start', 'run', 'undo'];

const NAMES = Array.from({ length: 20 }, (_, n) => `file-${n}.txt`);
const FILES = {
  ...Object.fromEntries(NAMES.map((name) => [name, `I am ${name}`])),
  'log.txt': '',
  'count.txt': '|',
  'old.txt': 'old',
};
/** Run twice, the first and the third would show it. */
const STEPS = [
  { name: 'shell', input: { command: 'echo ran >> log.txt; sleep 0.03 & rm old.txt; wait' } },
  { name: 'files', input: { plan: NAMES.map((name) => ({ action: 'move', path: name, to: 'sorted/' })) } },
  { name: 'edit_file', input: { path: 'count.txt', old_string: '|', new_string: 'x|' } },
  { name: 'write_file', input: { path: 'new/report.txt', content: 'Report' } },
];

function nextStep({ messages }) {
  const step = STEPS[messages.filter(({ role }) => role === 'assistant').length];
  return step ? { thinking: 'Next.', calls: [step] } : 'Done.';
}

const treeOf = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true }).map((entry) => {
      const file = path.join(entry.parentPath, entry.name);
      return [path.relative(folder, file), entry.isFile() ? readFileSync(file, 'utf8') : 'folder'];
    }),
  );

/** Every process that Yabby starts has this home folder, or names the data folder. */
function survivors({ HOME, YABBY_HOME }) {
  return readdirSync('/proc').filter((id) => {
    try {
      const about = ['environ', 'cmdline'].map((part) => readFileSync(`/proc/${id}/${part}`, 'latin1')).join();
      return about.includes(HOME) || about.includes(YABBY_HOME);
    } catch {
      return false; // Not a process, or it has just ended.
    }
  });
}

/** Kills the server `delay` ms after the database appears, after the run's nth event, or after undo is asked for. */
async function crash(computer, phase, nth, delay) {
  if (phase === 'start') {
    const starting = computer.start(['serve', '--port', '0']);
    while (!existsSync(computer.inData('yabby.db')) && starting.running) await setTimeout(0);
    await setTimeout(delay);
    await starting.stop('SIGKILL');
    return { accepted: false };
  }
  const server = await computer.serve();
  const client = await openSocket(server);
  const reached = new Promise((resolve) => {
    let seen = 0;
    client.socket.on('message', () => {
      const { event, payload } = client.frames.at(-1);
      if (event === 'chat' && payload.state !== 'delta') resolve();
      if (phase === 'run' && ['call', 'message'].includes(event) && seen++ === nth) resolve();
    });
  });
  const request = (id, method, params) => client.socket.send(JSON.stringify({ type: 'req', id, method, params }));
  request('send', 'chat.send', { sessionKey: 'main', message: 'Tidy up.', id: 'tidy' });
  await reached;
  assert.ok(survivors(computer.env).length > 0);
  if (phase === 'undo') request('undo', 'changes.undo', { sessionKey: 'main' });
  await setTimeout(delay);
  await server.stop('SIGKILL');
  return { accepted: client.frames.some((frame) => frame.id === 'send' && frame.result) };
}

const points = await fc.sample(fc.noBias(fc.tuple(fc.nat(17), fc.nat(12))), { seed: 9, numRuns: POINTS });
const skip = needsSandbox().skip || (process.platform !== 'linux' && 'needs /proc');

for (const [index, [nth, delay]] of points.entries()) {
  const phase = PHASES[index % PHASES.length];
  test(`kill -9 at point ${index} (${phase}) loses nothing, repeats nothing and leaves no process`, {
    skip,
  }, async (t) => {
    const computer = await setUpComputer(t, { files: FILES });
    computer.claude.respond(nextStep);
    const { accepted } = await crash(computer, phase, nth, delay);
    await until(() => survivors(computer.env).length === 0, 5000);

    const core = await openCore({ host: 'server', env: computer.env, folders: [computer.folder] });
    t.after(() => core.close());
    const said = async () =>
      (await call(core, 'sessions.get', { key: 'main' })).messages.filter(({ role }) => role === 'user');
    const ask = async (message, id) => {
      const { runId } = await call(core, 'chat.send', { sessionKey: 'main', message, id });
      return until(async () => [await call(core, 'runs.get', { id: runId })].find((run) => run.endedAt));
    };
    if (accepted) await until(async () => (await said()).length === 1);
    // A client that never heard back sends it again.
    const run = await ask('Tidy up.', 'tidy');
    assert.deepEqual([run.reply, (await said()).length], ['Done.', 1]);

    const tree = treeOf(computer.folder);
    assert.match(tree['log.txt'], /^(ran\n)?$/);
    assert.match(tree['count.txt'], /^x?\|$/);
    for (const name of NAMES) assert.deepEqual([tree[name], tree[`sorted/${name}`]].filter(Boolean), [FILES[name]]);

    const { total, undone } = (await call(core, 'runs.get', { id: run.id })).changes;
    if (undone < total) assert.deepEqual((await call(core, 'changes.undo', { runId: run.id })).conflicts, []);
    assert.deepEqual(treeOf(computer.folder), FILES);
    assert.equal((await ask('Are you there?')).state, 'completed');
    assert.deepEqual(computer.claude.refused, []);
  });
}
