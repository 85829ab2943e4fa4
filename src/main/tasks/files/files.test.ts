import assert from 'node:assert/strict';
import { readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setUpComputer } from '../../../../test/command.ts';
import { temporaryFolder, writeFiles } from '../../../../test/temporary.ts';
import { startYabby } from '../../../../test/yabby.ts';
import { readFolder, writeFolder } from './folder.ts';
import { readTask } from './read.ts';

const EXAMPLE = {
  ...{ task_id: '012', task: 'Test the tag page', priority: 0, status: 'processing', type: 'test', domain: 'web' },
  ...{ created_at: '2027-01-04T09:00:00Z', started_at: '2027-01-04T09:05:00Z' },
  messages: [{ from: 'worker', content: 'Which database?', time: '2027-01-04T09:06:00Z' }],
  result: { status: 'success', summary: '...', details: '...', completed_at: '2027-01-04T09:20:00Z' },
};

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const namesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.includes('/'))
    .sort();

async function startFiles(t, files = {}) {
  const yabby = await startYabby(t, { settings: { reviewOutside: false } });
  const folder = temporaryFolder(files);
  async function importAll() {
    const { files: found, problems } = readFolder(folder);
    const outcome = await yabby.call('tasks.import', { files: found.map(({ name, content }) => ({ name, content })) });
    return {
      ...outcome,
      problems: Object.fromEntries([...problems, ...outcome.problems].map(({ file, reason }) => [file, reason])),
    };
  }
  const exportTo = async (target) => writeFolder(target, (await yabby.call('tasks.export')).files);
  return { yabby, folder, importAll, exportTo };
}

test('the command imports and exports the same bytes, unknown fields too, and a claim prints that shape', async (t) => {
  const unknown = {
    ...EXAMPLE,
    messages: [{ ...EXAMPLE.messages[0], mood: null }],
    result: { ...EXAMPLE.result, details: { tests: 3 }, commit: 'abc' },
    labels: { nested: [1, '二'] },
  };
  const pending = {
    task_id: '013',
    task: 'Next',
    priority: 2,
    status: 'pending',
    created_at: EXAMPLE.created_at,
    messages: [],
    ticket: 7,
  };
  const files = {
    'in/processing/012.json': json(unknown),
    'in/pending/013.json': json(pending),
    'in/pending/bad.json': '{"task": ',
  };
  const computer = await setUpComputer(t, { files });
  const { code, stdout, stderr } = await computer.run(['tasks', 'import', 'in']);
  assert.deepEqual([code, stdout], [1, '2 tasks added, 0 updated, 0 unchanged, 1 left out.\n']);
  assert.match(stderr, /^pending\/bad.json: It is not valid JSON/);

  const claimed = await computer.json(['tasks', 'claim', '--worker', 'script']);
  await computer.json(['tasks', 'export', 'out']);
  assert.equal(readFileSync(computer.path('out/processing/012.json'), 'utf8'), json(unknown));
  assert.equal(readFileSync(computer.path('out/processing/013.json'), 'utf8'), json(claimed));
  assert.equal(claimed.ticket, 7);
});

test('a task is read the same however it is spelled', () => {
  const clean = readTask('processing/012.json', EXAMPLE);
  const { task_id, task, created_at, ...rest } = EXAMPLE;
  for (const written of [
    { ...rest, taskId: '012', Title: task, createdAt: '2027-01-04 17:00:00 +08:00' },
    { ...rest, task, created_at: 1_799_053_200, priority: 'P0', status: 'In Progress' },
    { ...EXAMPLE, created_at: '2027/1/4 9:00 UTC', priority: 'Critical', status: 'pending', depends_on: null },
    { ...EXAMPLE, created_at: 'Mon, 4 Jan 2027 09:00:00 GMT', started_at: '2027-01-04T09:05:00.000000+0000' },
    { ...EXAMPLE, messages: { role: 'worker', text: 'Which database?', timestamp: 1_799_053_560_000 } },
  ]) {
    assert.deepEqual(readTask('Processing/012.JSON', written), clean, JSON.stringify(written));
  }
  const folder = temporaryFolder({
    'pending/a.json': `\uFEFF// Mine\r\n{ task: 'café', }\r\n`,
    'pending/b.json': Buffer.from('\uFEFF```json\n{"task": "café"}\n```', 'utf16le'),
    'pending/c.json': '[{"task": "café"}]',
    'pending/.hidden.json': '',
  });
  assert.deepEqual(
    readFolder(folder).files.map(({ content }) => content),
    Array(3).fill({ task: 'café' }),
  );
});

test('each bad file is named with its cause, and the rest go in, in the order of their needs', async (t) => {
  const bad = {
    'pending/date.json': [{ task: 'x', created_at: '01/04/2027' }, /"created_at" is "01\/04\/2027"/],
    'pending/day.json': [{ task: 'x', created_at: '2027-02-30' }, /Write a time/],
    'pending/priority.json': [{ task: 'x', priority: 7 }, /"priority" is 7/],
    'pending/untitled.json': [{ priority: 1 }, /no "task"/],
    'pending/null.json': [null, /must be a JSON object/],
    'pending/long.json': [{ task: 'x', chat: 2 ** 60 }, /"chat" cannot be kept/],
    'pending/loop.json': [{ task: 'x', depends_on: ['loop'] }, /cycle/],
    'pending/orphan.json': [{ task: 'x', depends_on: ['date'] }, /depends on "date"/],
    'pending/unsure.json': [{ task: 'x', status: 'done' }, /in pending\/, and its status is completed/],
    'pending/taken.json': [{ task_id: '001', task: 'x' }, /another task 001/],
    'pending/7.json': [{ task: 'copied' }, /completed\/7.json has the same task_id/],
  };
  const good = {
    'completed/7.json': { task: 'copied' },
    'pending/2.json': { task: 'late', depends_on: '3, 7' },
    'pending/3.json': { task: 'early' },
  };
  const all = [...Object.entries(bad).map(([name, [content]]) => [name, content]), ...Object.entries(good)];
  const { yabby, importAll } = await startFiles(
    t,
    Object.fromEntries(all.map(([name, content]) => [name, json(content)])),
  );
  await yabby.call('tasks.add', { title: 'mine', priority: 3 });
  const { added, problems } = await importAll();
  assert.deepEqual([added, Object.keys(problems).sort()], [3, Object.keys(bad).sort()]);
  for (const [name, [, cause]] of Object.entries(bad)) assert.match(problems[name], cause);
  assert.deepEqual(
    [(await yabby.call('tasks.claim', { worker: 'a' })).task, await yabby.call('tasks.claim', { worker: 'b' })],
    ['early', null],
  );
  assert.deepEqual([(await yabby.call('tasks.add', { title: 'new' })).id > '007', yabby.claude.requests], [true, []]);
});

test('a folder and the board can be kept in step, and neither loses what the other has not seen', async (t) => {
  const { yabby, folder, importAll, exportTo } = await startFiles(t, {
    'pending/1-tags.json': json({ task_id: 1, task: 'one' }),
    'pending/odd.json': json({ task_id: '../2', task: 'two', priority: 0 }),
  });
  const at = (name) => path.join(folder, name);
  await importAll();
  await exportTo(folder);
  const before = statSync(at('pending/1-tags.json')).mtimeMs;
  await yabby
    .call('tasks.claim', { worker: 'w' })
    .then(({ task_id: id }) => yabby.call('tasks.complete', { id, worker: 'w', summary: 'Done.' }));
  assert.match((await importAll()).problems['pending/odd.json'], /gone further on the board/);
  await exportTo(folder);
  assert.deepEqual(namesIn(folder), ['completed/odd.json', 'pending/1-tags.json']);
  assert.equal(statSync(at('pending/1-tags.json')).mtimeMs, before);

  writeFiles(folder, {
    'pending/1-tags.json': json({ ...JSON.parse(readFileSync(at('pending/1-tags.json'))), result: 'By hand.' }),
  });
  renameSync(at('pending/1-tags.json'), at('completed/1-tags.json'));
  assert.match((await exportTo(folder)).problems[0].reason, /knows more than the board/);
  assert.deepEqual(await importAll(), { added: 0, updated: 1, unchanged: 1, problems: {} });
  const fresh = temporaryFolder();
  await exportTo(fresh);
  assert.deepEqual(namesIn(fresh), ['completed/%2e.%2f2.json', 'completed/1.json']);
});
