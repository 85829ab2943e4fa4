// `npm run bench -- year [--all]`: every feature on a nearly new data folder and on one with a heavy year in it.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { mock } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright';
import { openCore } from '../src/main/compose.ts';
import { listBackups } from '../src/main/database/backups.ts';
import { readOnly } from '../src/main/database/inspect.ts';
import { openDatabase } from '../src/main/database/open.ts';
import { startClaude } from '../test/claude-server.ts';
import { runCommand, startCommand, whenServing } from '../test/command.ts';
import { cleanEnvironment } from '../test/environment.ts';
import { withFirstSchema } from '../test/first-schema.ts';
import { findProgram } from '../test/programs.ts';
import { temporaryFolder } from '../test/temporary.ts';
import { sayOverHttp } from './assistants.ts';
import { median, timed, withStall } from './measures.ts';
import { connect } from './socket.ts';
import { addUnattendedWork, SIZES, writeLogs } from './year/folder.ts';
import { checkCoverage, REPEATED, WHOLESALE } from './year/methods.ts';
import { load, screensOf, timeScreen } from './year/window.ts';

const COMMANDS = [
  ...['conversations list', 'conversations show talk-1', 'ask hi --session long', 'changes', 'memory list'],
  ...['tasks list', 'schedules list', 'grants list', 'usage', 'memory search bicycles'],
];
/** A row is shown by itself if the year adds this many ms, and half as much again. */
const NOTICEABLE_MS = 5;

const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
const ms = (time) => time.toFixed(time < 10 ? 1 : 0);
const nameOf = (method, which) => `\`${method}\`${which ? `, ${which}` : ''}`;

async function inTurn(name, measure) {
  const figures = [];
  for (const side of sides) figures.push(await measure(side));
  row(name, ...figures.map((each) => each.toFixed?.(0) ?? each));
}

/** Takes the folders alternately, so that a noisy moment falls on both. */
async function compare(group, rounds, measures) {
  const times = measures.map(() => sides.map(() => []));
  for (let round = 0; round < rounds; round++) {
    for (const [at, [, measure]] of measures.entries()) {
      for (const [column, side] of sides.entries()) times[at][column].push(await measure(side, round));
    }
  }
  const level = [];
  for (const [at, [name]] of measures.entries()) {
    const [fresh, old] = times[at].map(median);
    const grew = old > 1.5 * fresh && old > fresh + NOTICEABLE_MS;
    if (grew || measures.length < 5 || process.argv.includes('--all')) row(`${group}: ${name}`, ms(fresh), ms(old));
    else level.push([fresh, old]);
  }
  const spread = (all) => `${ms(median(all))}, at most ${ms(Math.max(...all))}`;
  if (level.length > 0)
    row(`${group}: median of ${level.length} more`, ...sides.map((_, at) => spread(level.map((pair) => pair[at]))));
}

/** The real chores, in this process and without the minute's wait. None of the year has been indexed before. */
async function upkeep({ env, paths }) {
  mock.timers.enable({ apis: ['setTimeout'] });
  const core = await openCore({ host: 'server', env });
  const behind = `SELECT 1 WHERE (SELECT max(id) FROM messages) > 2000 +
    (SELECT coalesce(max(last), 0) FROM recall_segments WHERE shelf = 'message')`;
  const isDone = () =>
    listBackups(paths.backups).length > 1 && !readOnly(paths.database, (it) => it.prepare(behind).get());
  return withStall(async () => {
    mock.timers.tick(60_000);
    mock.timers.reset();
    while (!isDone()) await sleep(100);
  }).finally(core.close);
}

async function start(side) {
  const command = startCommand(['serve', '--port', '0', '--folder', side.known.folder], side);
  await Promise.race([once(command.child.stdout, 'data'), command.ended]);
  side.server = await whenServing(command);
  side.say = sayOverHttp(side.server.url, side.server.token, 'default');
}

async function callOn({ call, known }, [method, , params], round) {
  const given = typeof params === 'function' ? params(known, round) : params;
  return timed(async () => {
    known[method] = await call(method, given);
  });
}

async function whileAsking({ server }, work) {
  const ask = await connect(server.url, server.token);
  let [longest, isDone] = [0, false];
  const working = work().finally(() => (isDone = true));
  for (; !isDone; await sleep(5)) longest = Math.max(longest, await timed(() => ask('settings.get')));
  return `${(await working).toFixed(0)} (${longest.toFixed(0)})`;
}

const commands = COMMANDS.map((line) => [
  `\`${line}\``,
  (side) => timed(async () => assert.equal((await runCommand(line.split(' '), side)).code, 0, line)),
]);

async function throughWindow() {
  const executablePath = findProgram('chromium');
  if (!executablePath) return row('The window needs chromium on the PATH', '', '');
  const browser = await chromium.launch({ executablePath });
  try {
    for (const side of sides) side.page = await browser.newPage();
    await compare('Window', 3, [['loading', ({ page, server }) => timed(() => load(page, server.link))]]);
    const screens = screensOf({}).map(([name], at) => [
      name,
      ({ page, known }) => timeScreen(page, ...screensOf(known)[at].slice(1)),
    ]);
    await compare('Window', 3, screens);
  } finally {
    await browser.close();
  }
}

checkCoverage();
const claude = await startClaude({ strict: false });
const sides = Object.values(SIZES).map((size) => {
  const { env, paths } = withFirstSchema(size);
  return {
    size,
    paths,
    env: cleanEnvironment({ ...env, ANTHROPIC_BASE_URL: claude.url }),
    known: { folder: temporaryFolder() },
  };
});
try {
  console.log('| In ms (longest stall of the main thread) | New | A year |\n|---|---|---|');
  await inTurn('The database, in MiB', ({ paths }) => statSync(paths.database).size / 2 ** 20);
  await inTurn('Upgrading from the first schema', ({ paths }) => timed(() => openDatabase(paths).close()));
  for (const { env, paths, size } of sides) {
    await addUnattendedWork(env, size);
    await writeLogs(paths.logs, size.logLines);
  }
  await inTurn('Upkeep: a backup, expiry, and indexing everything', upkeep);
  await compare('Command, no server', 3, commands);

  const restart = async (side) => {
    await side.server?.stop();
    return timed(() => start(side).then(() => side.say('first')));
  };
  await compare('Server', 3, [['start to first reply', restart]]);
  await compare('A turn', 21, [
    ['in a new conversation', ({ say }, round) => timed(() => say(`new-${round}`))],
    ['in the long one', ({ say }) => timed(() => say('long'))],
  ]);
  for (const side of sides) {
    side.call = await connect(side.server.url, side.server.token);
    side.known.call = (await side.call('sessions.get', { key: 'talk-1' })).calls[0];
    side.known.skill = (await side.call('skills.list'))[0].name;
    side.known.schedule = (await side.call('schedules.list')).find(({ builtIn }) => !builtIn).id;
  }
  const calls = REPEATED.map((each) => [nameOf(...each), (side, round) => callOn(side, each, round)]);
  await compare('Gateway', 5, calls);
  await compare('Command, with a server', 1, commands);
  await throughWindow();
  for (const each of WHOLESALE) await inTurn(nameOf(...each), (side) => whileAsking(side, () => callOn(side, each)));
  await inTurn('Quitting after those deletions', ({ server }) => timed(server.stop));
  await inTurn('Quitting otherwise', (side) => start(side).then(() => timed(side.server.stop)));
  console.log(`\nAll of it took ${process.uptime().toFixed(0)} s.`);
} finally {
  await Promise.all([...sides.map(({ server }) => server?.stop()), claude.close()]);
}
