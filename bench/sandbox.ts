// Times commands through the whole core, and how fast their processes end. Linux only.
// Usage: npm run bench -- sandbox
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { openSandbox, processesOf } from '../test/sandbox.ts';
import { temporaryFolder } from '../test/temporary.ts';
import { until } from '../test/until.ts';
import { startYabby } from '../test/yabby.ts';

const STEPS = 21;
const CHILDREN = 50;
const TREE = `for _ in {1..${CHILDREN}}; do setsid sleep 90 & done; wait`;

const endings: (() => unknown)[] = [];
const t = { after: (ending: () => unknown) => endings.push(ending) };
const show = (name: string, ms: number) => console.log(`${ms.toFixed(1).padStart(8)} ms  ${name}`);
const sleepers = (home: string) => processesOf(home).filter((line) => line === 'sleep 90').length;

/** From the model's reply with the call to its next request: the median. */
async function step(command: string, { files, thinkingMs }: { files: number; thinkingMs: number }) {
  const names = Array.from({ length: files }, (_, index) => [`${index % 50}/${index}`, `${index}`]);
  const yabby = await startYabby(t, { files: Object.fromEntries(names) });
  const times: number[] = [];
  let replied = 0;
  yabby.claude.respond(async () => {
    if (replied) times.push(performance.now() - replied);
    if (times.length > STEPS) return 'Done.';
    if (thinkingMs) await setTimeout(thinkingMs);
    replied = performance.now();
    return { calls: [{ name: 'shell', input: { command: command.replace('N', `${times.length}`) } }] };
  });
  const runId = await yabby.send('Go.');
  await until(() => times.length > STEPS, 120_000);
  const { calls } = await yabby.finish(runId);
  if (calls.some(({ state }) => state !== 'done')) throw new Error(`${command} failed: ${calls[0]?.output}`);
  const median = times.slice(1).toSorted((one, other) => one - other)[STEPS >> 1] ?? Number.NaN;
  show(`${command}, ${files} files, model answers after ${thinkingMs} ms`, median);
}

async function timeEnding(name: string, home: string, end: () => unknown, left = sleepers) {
  await until(() => sleepers(home) === CHILDREN);
  const start = performance.now();
  end();
  await until(() => left(home) === 0);
  show(`${name}, ${CHILDREN} children`, performance.now() - start);
}

if (process.argv[2] === 'host') {
  const box = openSandbox(t);
  console.log(box.home);
  await box[process.argv[3] as 'run'](TREE);
} else {
  for (const thinkingMs of [0, 200]) await step('echo N', { files: 100, thinkingMs });
  for (const files of [100, 5000]) await step('echo N > file', { files, thinkingMs: 200 });

  for (const [where, method] of [
    ['confined', 'run'],
    ['outside', 'runOutside'],
  ] as const) {
    const box = openSandbox(t);
    const stop = new AbortController();
    await Promise.all([
      box[method](TREE, { signal: stop.signal }),
      timeEnding(`Stop, ${where}`, box.home, () => stop.abort()),
    ]);
    await Promise.all([box[method](TREE), timeEnding(`Quit, ${where}`, box.home, () => box.sandbox.close())]);

    const env = { PATH: process.env.PATH, TMPDIR: temporaryFolder() };
    const host = spawn(process.execPath, [...process.execArgv, import.meta.filename, 'host', method], { env });
    const home = String(await once(host.stdout, 'data')).trim();
    await timeEnding(
      `kill -9, ${where}`,
      home,
      () => host.kill('SIGKILL'),
      (each) => processesOf(each).length,
    );
  }

  const idle = openSandbox(t);
  await idle.run('true', { network: null });
  await idle.run('true');
  for (const seconds of [1, 10]) {
    await setTimeout(seconds * 1000);
    console.log(`${processesOf(idle.home).length} spare processes after ${seconds} more idle seconds`);
  }
  for (const ending of endings) await ending();
}
