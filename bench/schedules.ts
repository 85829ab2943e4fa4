// `npm run bench -- schedules`: `yabby serve` with 1,000 schedules. With `--year [SEED]`, a simulated year of 200 instead.
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { runCommand, startServer } from '../test/command.ts';
import { cleanEnvironment } from '../test/environment.ts';
import { simulate } from '../test/simulated-year.ts';
import { openSocket } from '../test/socket.ts';
import { figure, medianOf, timed } from './measures.ts';

const IDLE_MS = 40_000;

/** In milliseconds, over all its threads. */
const processorTime = (pid) => {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) * 10;
};

async function idle() {
  const env = cleanEnvironment();
  const server = await startServer({ env });
  const { call } = await openSocket(server);
  const hour = (new Date().getUTCHours() + 12) % 24;
  for (let index = 0; index < 1000; index++) {
    const when =
      index % 2 ? { kind: 'every', minutes: 60 + index } : { kind: 'cron', cron: `${index % 60} ${hour} * * *` };
    await call('schedules.create', { name: `Schedule ${index}`, text: 'Work.', when, zone: 'UTC' });
  }
  console.log(`Listing them: ${figure(await medianOf(5, () => timed(() => call('schedules.list'))), 'ms')}`);
  // Past the collection of what making them left behind, and the first round of upkeep.
  await setTimeout(100_000);
  const before = processorTime(server.child.pid);
  await setTimeout(IDLE_MS);
  const used = processorTime(server.child.pid) - before;
  console.log(`Idle CPU with 1,000 schedules: ${((used / IDLE_MS) * 100).toFixed(3)}% (${used} ms), goal 0.2%`);
  await server.stop();
  const next = () => runCommand(['schedules', 'next', '0 9 * * 1-5', '--tz', 'Europe/Berlin'], { env });
  console.log(`yabby schedules next: ${figure(await medianOf(5, () => timed(next)), 'ms')}`);
}

const [flag, seed = 1] = process.argv.slice(2);
if (flag === '--year')
  console.log(await simulate({ seed: Number(seed), from: '2027-01-01T00:00Z', days: 365, count: 200, kills: 60 }));
else await idle();
