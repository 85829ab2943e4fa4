import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setUpComputer } from '../../../test/command.ts';
import { needsSandbox } from '../../../test/programs.ts';
import { openSocket } from '../../../test/socket.ts';
import { temporaryFolder } from '../../../test/temporary.ts';
import { until } from '../../../test/until.ts';

async function serve(computer) {
  const server = await computer.serve();
  const client = await openSocket(server);
  return {
    ...client,
    kill: () => server.stop('SIGKILL'),
    quit: () => server.stop(),
    send: async (message) => (await client.call('chat.send', { sessionKey: 'main', message })).runId,
    transcript: () => client.call('sessions.get', { key: 'main' }),
    ended: (id) => until(async () => [await client.call('runs.get', { id })].find((run) => run.endedAt)),
  };
}

test(
  'a command that a crash cut off is reported, not run again, and asks if the model repeats it',
  needsSandbox(),
  async (t) => {
    const computer = await setUpComputer(t);
    const append = { calls: [{ name: 'shell', input: { command: 'echo once >> log.txt; sleep 600' } }] };
    computer.claude.reply(append, append, 'It may have run.');
    const before = await serve(computer);
    const runId = await before.send('Append.');
    await until(() => existsSync(computer.path('log.txt')) && readFileSync(computer.path('log.txt')).length > 0);
    await before.kill();

    const after = await serve(computer);
    const { id, reasons } = await until(async () => (await after.call('approvals.list'))[0]);
    assert.match(reasons[0], /cut off earlier/);
    await after.call('approvals.resolve', { id, decision: 'deny' });
    const run = await after.ended(runId);
    assert.deepEqual([run.state, run.changes.total], ['incomplete', 1]);
    assert.equal((await after.transcript()).calls[0].state, 'interrupted');
    assert.match(computer.claude.rawRequests.at(-1), /outcome is unknown/);
    assert.equal(readFileSync(computer.path('log.txt'), 'utf8'), 'once\n');
    assert.equal((await after.ended(await after.send('Thanks.'))).state, 'completed');
  },
);

for (const end of ['kill', 'quit']) {
  test(`an approval is shown again after a ${end}, and its answer counts`, async (t) => {
    const computer = await setUpComputer(t);
    const target = path.join(temporaryFolder(), 'note.txt');
    computer.claude.reply({ calls: [{ name: 'write_file', input: { path: target, content: 'kept' } }] });
    const before = await serve(computer);
    const runId = await before.send('Write it.');
    const asked = await before.next('approval');
    await before[end]();

    const after = await serve(computer);
    assert.deepEqual(await after.call('approvals.list'), [asked]);
    await after.call('approvals.resolve', { id: asked.id, decision: 'allow' });
    assert.equal((await after.ended(runId)).state, 'completed');
    assert.equal(readFileSync(target, 'utf8'), 'kept');
  });
}

test('an unfinished reply resumes by itself, with the message that was waiting, and is paid for', async (t) => {
  const computer = await setUpComputer(t);
  computer.claude.reply({ text: 'Half', hang: true }, 'Whole.');
  const before = await serve(computer);
  const runId = await before.send('First.');
  await before.next('chat');
  await before.send('Second.');
  await before.kill();

  const after = await serve(computer);
  const run = await after.ended(runId);
  const { messages } = await after.transcript();
  assert.deepEqual(
    messages.map(({ content }) => content),
    ['First.', 'Yabby was interrupted here.', 'Second.', 'Whole.'],
  );
  assert.ok(run.usage.inputTokens + run.usage.cacheWriteTokens + run.usage.cacheReadTokens > run.context.tokens);
});

test('a run that is under way at three crashes in a row is given up', async (t) => {
  const computer = await setUpComputer(t);
  computer.claude.respond(() => ({ hang: true }));
  let runId = null;
  for (const crash of [1, 2, 3]) {
    const server = await serve(computer);
    runId ??= await server.send('Go.');
    await until(() => computer.claude.requests.length === crash);
    await server.kill();
  }
  const run = await (await serve(computer)).ended(runId);
  assert.deepEqual([run.state, computer.claude.requests.length], ['failed', 3]);
});
