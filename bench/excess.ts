// `npm run bench -- excess [WORDS]`: exits with 1 unless each excess is refused in time and Yabby goes on. Linux only.
import { setTimeout as sleep } from 'node:timers/promises';
import { startScene } from '../test/excess-scene.ts';
import { QUICK, SLOW } from '../test/excesses.ts';
import { figure, peakMemoryDuring, timed } from './measures.ts';

const MOST_MS = 30_000;

const endings = [];
let scene = null;

async function end() {
  await Promise.all(endings.splice(0).map((ending) => ending()));
  scene = null;
}

for (const [name, excess] of Object.entries({ ...QUICK, ...SLOW })) {
  if (!new RegExp(process.argv[2] ?? '').test(name)) continue;
  scene ??= await startScene({ after: (ending) => endings.push(ending) });
  const late = sleep(MOST_MS, undefined, { ref: false }).then(() => Promise.reject(new Error('It took too long.')));
  try {
    let said = '';
    let time = 0;
    const memory = await peakMemoryDuring(scene.server.child.pid, async () => {
      time = await timed(async () => (said = await Promise.race([scene.endure(excess), late])));
    });
    console.log(
      `ok     ${name}: ${figure(time, 'ms')}, ${figure(memory, 'MiB')}, ${JSON.stringify(said.slice(0, 200))}`,
    );
  } catch (error) {
    console.log(`FAILED ${name}: ${error.message}`);
    process.exitCode = 1;
    await end();
  }
}
await end();
process.exit();
