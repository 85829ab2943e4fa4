// Has 16 outside workers drain a board through the gateway of the built `yabby serve` while Chromium scrolls it, and
// times a claim on boards of three sizes. Usage: npm run bench -- tasks [TASKS]
import assert from 'node:assert/strict';
import { chromium } from 'playwright';
import { setUpComputer } from '../test/command.ts';
import { findProgram } from '../test/programs.ts';
import { writeFiles } from '../test/temporary.ts';
import { figure, median, medianOf, timed } from './measures.ts';
import { connect } from './socket.ts';

const WORKERS = 16;
const TASKS = Number(process.argv[2] ?? 10_000);

const show = (name: string, value: string) => console.log(`| ${name} | ${value} |`);

/** Priorities are mixed, and every tenth task needs the one before it. */
const tasksFrom = (first: number, count: number) =>
  Array.from({ length: count }, (_, at) => first + at).map((id) => ({
    name: `pending/${id}.json`,
    content: { task: `Task ${id}`, priority: (id * 7) % 4, depends_on: id % 10 === 0 ? [id - 1] : [] },
  }));

async function onServer(work) {
  const endings = [];
  const computer = await setUpComputer({ after: (ending) => endings.push(ending) });
  try {
    const server = await computer.serve();
    const owner = await connect(server.url, server.token);
    await owner('settings.update', { reviewOutside: false });
    const { token } = await owner('tasks.addToken', { name: 'bench' });
    await work({ computer, server, owner, token });
    assert.equal(computer.claude.requests.length, 0);
  } finally {
    for (const ending of endings) await ending();
  }
}

async function drain(url: string, token: string) {
  const claims = new Map<string, number>();
  const completed = new Set<string>();
  const workers = Array.from({ length: WORKERS }, async (_, at) => {
    const [call, worker] = [await connect(url, token), `worker-${at}`];
    while (completed.size < TASKS) {
      const task = await call('tasks.claim', { worker });
      if (!task) continue;
      const { task_id: id, lease, depends_on: needs = [] } = task;
      claims.set(id, (claims.get(id) ?? 0) + 1);
      for (const need of needs) assert.ok(completed.has(need), `${id} was claimed before ${need} was handed in`);
      completed.add(id);
      await call('tasks.complete', { id, worker, lease, summary: 'Done.' });
    }
  });
  await Promise.all(workers);
  return [...claims.values()].filter((times) => times > 1).length;
}

/** Runs in the page: scrolls two columns by about a screen a second, until `stopWatching` gives what that was like. */
function watchBoard() {
  const columns = ['Pending', 'Completed'].map((name) => document.querySelector(`[aria-label=${name}] .rows`));
  const [times, tasks, seen] = [[], [0], new Set()];
  new PerformanceObserver((list) => tasks.push(...list.getEntries().map(({ duration }) => duration))).observe({
    type: 'longtask',
  });
  requestAnimationFrame(function frame(time) {
    times.push(time);
    for (const column of columns) column.scrollTop += Math.floor(times.length / 600) % 2 ? -12 : 12;
    for (const card of document.querySelectorAll<HTMLElement>('.task-card')) seen.add(card.dataset.task);
    requestAnimationFrame(frame);
  });
  globalThis.stopWatching = () => ({
    frames: times.length,
    rate: (1000 * (times.length - 1)) / (times.at(-1) - times[0]),
    longestFrame: times.reduce((most, time, at) => Math.max(most, time - (times[at - 1] ?? time)), 0),
    longestTask: Math.max(...tasks),
    cards: seen.size,
  });
}

async function withBoardOpen(link: string, work: () => Promise<void>) {
  const executablePath = findProgram('chromium');
  if (!executablePath) return work().then(() => show('The board meanwhile', 'not measured: no chromium on the PATH'));
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage();
    await page.goto(link);
    await page.getByRole('link', { name: 'Tasks' }).click();
    await page.locator('.task-card').first().waitFor();
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
    await page.evaluate(watchBoard);
    await work();
    const { frames, rate, longestFrame, longestTask, cards } = await page.evaluate('stopWatching()');
    const { metrics } = await devtools.send('Performance.getMetrics');
    const busyMs = 1000 * metrics.find(({ name }) => name === 'TaskDuration').value;
    await page.getByRole('heading', { name: `Completed ${TASKS.toLocaleString('en')}` }).waitFor();
    show('The board meanwhile, scrolling', `${figure(rate, 'frames a second')}, ${figure(cards, 'cards')} drawn`);
    show('Its main-thread CPU a frame', figure(busyMs / frames, 'ms'));
    // Chromium reports no task under 50 ms.
    show(
      'Its longest task, and frame',
      `${longestTask ? figure(longestTask, 'ms') : 'under 50 ms'}, ${figure(longestFrame, 'ms')}`,
    );
  } finally {
    await browser.close();
  }
}

await onServer(async ({ computer, server, owner, token }) => {
  const files = tasksFrom(1, TASKS).map(({ name, content }) => [`in/${name}`, JSON.stringify(content)]);
  writeFiles(computer.folder, Object.fromEntries(files));
  show(
    `Importing ${figure(TASKS, 'files')}`,
    figure(await timed(() => computer.json(['tasks', 'import', 'in'])), 'ms'),
  );
  await withBoardOpen(server.link, async () => {
    let twice = 0;
    const ms = await timed(async () => (twice = await drain(server.url, token)));
    const lost = TASKS - (await owner('tasks.list', { limit: 0 })).counts.completed;
    show(`${WORKERS} workers drain them`, `${figure(ms / 1000, 's')}, ${lost} lost, ${twice} claimed twice`);
    assert.deepEqual([lost, twice], [0, 0]);
  });
  show('Exporting them', figure(await timed(() => computer.json(['tasks', 'export', 'out'])), 'ms'));
});

await onServer(async ({ server, owner, token }) => {
  const call = await connect(server.url, token);
  let size = 0;
  for (const wanted of [200, TASKS, 10 * TASKS]) {
    await owner('tasks.import', { files: tasksFrom(size + 1, wanted - size) });
    size = wanted;
    const times = [];
    for (let at = 0; at < 100; at++) {
      let task = { task_id: '' };
      times.push(await timed(async () => (task = await call('tasks.claim'))));
      await call('tasks.complete', { id: task.task_id, summary: 'Done.' });
    }
    const page = await medianOf(9, () => timed(() => owner('tasks.list', { state: 'pending', limit: 50 })));
    show(
      `A claim, and a page of 50, among ${figure(size, 'tasks')}`,
      `${figure(median(times), 'ms')}, ${figure(page, 'ms')}`,
    );
  }
});

await onServer(async ({ owner }) => {
  const link = (at) => ({ name: `pending/${at + 1}.json`, content: { task: 'Link', depends_on: at || [] } });
  await owner('tasks.import', { files: Array.from({ length: TASKS }, (_, at) => link(at)) });
  const times = [];
  for (const to of ['failed', 'pending']) {
    times.push(figure(await timed(() => owner('tasks.move', { id: '1', to })), 'ms'));
    assert.equal((await owner('tasks.list', { limit: 0 })).counts[to], TASKS);
  }
  show(`Failing the head of a chain of ${figure(TASKS, 'tasks')}, and retrying it`, times.join(', '));
});
