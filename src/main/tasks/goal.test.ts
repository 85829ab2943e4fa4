import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { startWithTelegram } from '../../../test/channels.ts';
import { setUpComputer } from '../../../test/command.ts';
import { needsSandbox } from '../../../test/programs.ts';
import { openSocket } from '../../../test/socket.ts';
import { agreeable, calling, manage, onBoard, report, scriptedTeam, tell, together } from '../../../test/team.ts';
import { OWNER } from '../../../test/telegram-server.ts';
import { until } from '../../../test/until.ts';

const append = (name, text) => calling('shell', { command: `echo ${text} >> ${name}.txt` });

test(
  'a goal is split, worked on, questioned, sent back and reported once, through a dead worker and a kill -9',
  needsSandbox(),
  async (t) => {
    const computer = await setUpComputer(t);
    const begun = new Set();
    const seen = { killed: false, hanging: false, restarted: false };

    function manager(turn) {
      const { said, results } = turn;
      if (results.length > 0) return agreeable(turn);
      if (/Split the goal/.test(said)) {
        return together(
          manage('add', { title: 'asks' }),
          manage('add', { title: 'errs', check: 'grep -q right errs.txt' }),
          manage('add', { title: 'dies' }),
          manage('add', { title: 'joins', needs: ['asks', 'errs', '004'] }),
        );
      }
      if (/Which colour.*\nAnswer it/.test(said)) return manage('answer', { id: '002', text: 'Blue.' });
      return /Check failed/.test(said) ? manage('reject', { id: '003', text: 'Make it right.' }) : agreeable(turn);
    }

    async function worker({ first, said, results }) {
      const [, name] = /^Task \d+: (\w+)/m.exec(first);
      begun.add(name);
      await until(() => begun.size >= 3);
      const steps = (...turns) => turns[results.length];
      const done = report(`${name} is done.`, { deliverables: [`${name}.txt`] });
      if (name === 'asks') return /Blue/.test(said) ? steps(append(name, 'blue'), done) : steps(tell('Which colour?'));
      if (name === 'errs') return steps(append(name, /Make it right/.test(said) ? 'right' : 'wrong'), done);
      if (name === 'dies' && !seen.killed) {
        seen.killed = true;
        return { status: 400, error: 'The worker died.' };
      }
      if (name === 'joins' && results.length === 1 && !seen.restarted) {
        seen.hanging = true;
        return { text: 'Now', hang: true };
      }
      if (name === 'joins') assert.match(first, /asks is done.*errs is done.*dies is done/s);
      return steps(append(name, 'once'), done);
    }

    const assistant = ({ results }) =>
      results.length === 0 &&
      calling('more_tools', { name: 'task', arguments: onBoard('goal', { text: 'Make four files.' }).calls[0].input });
    computer.claude.respond(scriptedTeam({ manager, worker, assistant }));
    const server = await computer.serve();
    await (await openSocket(server)).call('chat.send', {
      sessionKey: 'main',
      message: 'Have the team make four files.',
    });
    await until(() => seen.hanging, 60_000);
    await server.stop('SIGKILL');
    seen.restarted = true;

    const client = await openSocket(await computer.serve());
    const reports = async () =>
      (await client.call('sessions.get', { key: 'main' })).messages.filter(({ content }) => /Goal 001/.test(content));
    await until(async () => (await reports()).length > 0, 60_000);
    await until(async () => (await client.call('runs.list')).every(({ endedAt }) => endedAt));
    assert.deepEqual(
      (await reports()).map(({ content }) => content),
      ['**Goal 001 “Make four files.” is finished.**\n\nAll done.\n\nFrom the record: 4 of 4 tasks completed.'],
    );
    assert.deepEqual(
      ['asks', 'errs', 'dies', 'joins'].map((name) => readFileSync(computer.path(`${name}.txt`), 'utf8')),
      ['blue\n', 'wrong\nright\n', 'once\n', 'once\n'],
    );
    const [asks, errs, dies] = await Promise.all(['002', '003', '004'].map((id) => client.call('tasks.get', { id })));
    assert.deepEqual(
      [asks.messages.map(({ from }) => from), errs.rejections, errs.evidence.check.state],
      [['worker', 'manager'], 1, 'passed'],
    );
    assert.match(dies.messages[0].content, /broke down.*The worker died/);
    assert.deepEqual([computer.claude.refused, await client.call('approvals.list')], [[], []]);

    assert.equal((await computer.run(['tasks', 'undo', '001'])).code, 0);
    assert.throws(() => readFileSync(computer.path('errs.txt')), /ENOENT/);
  },
);

test('a goal from a channel is reported there once, even after /new', async (t) => {
  const { claude, telegram, ask, settled } = await startWithTelegram(t);
  const { promise: renewed, resolve } = Promise.withResolvers();
  claude.respond(
    scriptedTeam({
      assistant: ({ results }) => results.length === 0 && onBoard('goal', { text: 'Think.' }),
      manager: ({ results }) => results.length === 0 && renewed.then(() => manage('finish', { text: 'Thought.' })),
    }),
  );
  await ask('Have the team think.');
  await ask('/new');
  resolve();
  const reports = () => telegram.textsTo(OWNER).filter((text) => /Goal 001.*Thought/s.test(text));
  await until(() => reports().length > 0);
  await settled();
  assert.equal(reports().length, 1);
});
