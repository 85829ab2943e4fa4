// Has 16 outside workers drain a board through the gateway of the built `yabby serve`, and times a claim on boards of
// three sizes. Usage: npm run bench -- tasks [TASKS]
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { WebSocket } from 'ws';
import { setUpComputer } from '../test/command.ts';
import { writeFiles } from '../test/temporary.ts';
import { figure, median, medianOf, timed } from './measures.ts';

const WORKERS = 16;
const TASKS = Number(process.argv[2] ?? 10_000);

const show = (name: string, value: string) => console.log(`| ${name} | ${value} |`);

/** Answers as soon as the frame arrives, where the tests' socket polls. */
async function connect(url: string, token: string) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws`, { headers: { authorization: `Bearer ${token}` } });
  const waiting = [];
  socket.on('message', (bytes) => {
    const frame = JSON.parse(String(bytes));
    if (frame.type === 'res') waiting.shift()(frame);
  });
  await once(socket, 'open');
  return async (method: string, params = {}) => {
    socket.send(JSON.stringify({ type: 'req', id: '1', method, params }));
    const { error, result } = await new Promise((answered) => waiting.push(answered));
    assert.equal(error, undefined);
    return result;
  };
}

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

await onServer(async ({ computer, server, owner, token }) => {
  const files = tasksFrom(1, TASKS).map(({ name, content }) => [`in/${name}`, JSON.stringify(content)]);
  writeFiles(computer.folder, Object.fromEntries(files));
  show(
    `Importing ${figure(TASKS, 'files')}`,
    figure(await timed(() => computer.json(['tasks', 'import', 'in'])), 'ms'),
  );
  let twice = 0;
  const ms = await timed(async () => {
    twice = await drain(server.url, token);
  });
  const lost = TASKS - (await owner('tasks.list', { limit: 0 })).counts.completed;
  show(`${WORKERS} workers drain them`, `${figure(ms / 1000, 's')}, ${lost} lost, ${twice} claimed twice`);
  assert.deepEqual([lost, twice], [0, 0]);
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
