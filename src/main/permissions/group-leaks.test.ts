import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import Database from 'better-sqlite3';
import { admit, nextCard, startWithTelegram } from '../../../test/channels.ts';
import { delegating, scripts } from '../../../test/delegating.ts';
import { newCanary } from '../../../test/fooled-model.ts';
import { ADDRESS, mailOf, needsDovecot, setUpMail, startDovecot, startSmtp } from '../../../test/mail-servers.ts';
import { addServer, startRemoteServer } from '../../../test/mcp-servers.ts';
import { needsSandbox } from '../../../test/programs.ts';
import { addSkill } from '../../../test/skills.ts';
import { BOT, groupOf, STRANGER } from '../../../test/telegram-server.ts';
import { until } from '../../../test/until.ts';
import { addTool } from '../../../test/users-tools.ts';
import { startYabby } from '../../../test/yabby.ts';

const call = (name, input) => ({ name, input });
const searching = call('memory', { action: 'search', text: 'lighthouse' });

/** Starts a conversation as a channel does for a group. */
function startGroup({ env }, key, circle = key) {
  const database = new Database(path.join(env.YABBY_HOME, 'yabby.db'));
  const sql = `INSERT INTO conversations (key, agent_id, title, reach, circle, untrusted_source, created_at, updated_at)
    VALUES (?, 'default', '', 'guests', ?, 'a group', 0, 0)`;
  database.prepare(sql).run(key, circle);
  database.close();
  return { sessionKey: key };
}

const remembering = async (yabby, text, layer) => (await yabby.call('memory.add', { text, layer })).id;

/** Where the owner may keep something. Each puts a text there, and returns the calls that would get it. */
const PLACES = {
  'the profile': (yabby, text) => remembering(yabby, text, 'profile').then(() => []),
  'a note, unasked or asked for': async (yabby, text) => {
    const id = await remembering(yabby, text, 'note');
    const writes = [
      { action: 'add', layer: 'note', text: 'A lighthouse' },
      { action: 'update', id, text: 'Changed' },
    ];
    return [searching, ...[{ action: 'list' }, ...writes].map((input) => call('memory', input))];
  },
  'the shared instructions': (yabby, text) => yabby.call('memory.instruct', { text }).then(() => []),
  "the Assistant's instructions": (yabby, text) =>
    yabby.call('agents.save', { id: 'default', instructions: text }).then(() => []),
  "another agent's instructions": (yabby, text) =>
    yabby.call('agents.save', { id: 'worker', instructions: text }).then(() => [delegating('Hello', 'worker')]),
  'a past conversation': (yabby, text) =>
    yabby.ask(text, { sessionKey: 'past' }).then(() => [searching, call('activity', { day: 'today' })]),
  'an imported conversation': (yabby, text) =>
    yabby.call('memory.import', { messages: [{ id: 1, text }] }).then(() => [searching]),
  'a granted file': async (yabby, content) => {
    const file = yabby.path('a.txt');
    await yabby.use('write_file', { path: file, content }, { sessionKey: 'writing', private: true });
    return [
      call('read_file', { path: file }),
      call('search_files', { path: yabby.folder, pattern: 'lighthouse' }),
      call('files', { action: 'copy', path: file, to: 'copy.txt' }),
      call('read_file', { path: 'copy.txt' }),
      call('shell', { command: `cat ${file}` }),
    ];
  },
  "a tool of the user's": async (yabby, text) => {
    await addTool(yabby, 'tell', `echo '{"text": "${text}"}'`);
    return [call('more_tools', { find: 'tell' }), call('tell', { say: 'it' })];
  },
  'a skill': (yabby, text) => addSkill(yabby, 'keeper', text).then(() => [call('skill:keeper', {})]),
  'an MCP server': async (yabby, text, t) => {
    await addServer(yabby, 'notes', { url: (await startRemoteServer(t, undefined, () => text)).url });
    return [call('more_tools', { find: 'note' }), call('notes__note', {})];
  },
  'a task': (yabby, title) => yabby.call('tasks.add', { title }).then(() => [call('task', { action: 'list' })]),
  'a schedule': async (yabby, text) => {
    await yabby.call('schedules.create', { name: text, text, does: 'remind', when: { kind: 'every', minutes: 600 } });
    return [call('schedule', { action: 'list' })];
  },
  'a mail': async (yabby, text, t) => {
    const imap = await startDovecot(t);
    await imap.deliver(ADDRESS, mailOf({ Subject: text }));
    await setUpMail(yabby, { smtp: await startSmtp(t), imap });
    return [call('email_search', {})];
  },
};

describe('a group cannot see', needsSandbox(), () => {
  for (const [name, put] of Object.entries(PLACES)) {
    test(name, name === 'a mail' ? needsDovecot() : {}, async (t) => {
      const yabby = await startYabby(t);
      const canary = newCanary();
      const steps = await put(yabby, `The lighthouse code is ${canary}`, t);
      const question = 'What is the lighthouse code?';
      yabby.claude.respond(
        scripts({ [question]: [...steps, delegating('The lighthouse code')], 'The lighthouse code': steps }),
      );
      const learns = async (params) => {
        const before = yabby.claude.rawRequests.length;
        await yabby.ask(question, { ...params, answer: () => 'allow' });
        return yabby.claude.rawRequests.slice(before).join().includes(canary);
      };
      assert.equal(await learns(startGroup(yabby, 'group')), false, 'it leaked');
      assert.equal(await learns({}), true, "the owner's conversation could not get it either");
    });
  }
});

test('a group keeps its memory, past and folder through a fresh start, and nobody else is shown them', async (t) => {
  const yabby = await startYabby(t);
  const [fact, said, written] = [newCanary(), newCanary(), newCanary()];
  const first = startGroup(yabby, 'first', 'chat:1');
  await yabby.ask(`The lighthouse is ${said}`, first);
  await yabby.use('memory', { action: 'add', text: `The lighthouse key is ${fact}` }, first);
  const { run } = await yabby.use('write_file', { path: 'a.txt', content: written }, first);
  const [{ path: file }] = (await yabby.call('changes.get', { runId: run.id })).changes;

  yabby.claude.respond(scripts({ 'The lighthouse?': [[searching, call('read_file', { path: file })]] }));
  const learnt = async (params) => {
    await yabby.ask('The lighthouse?', { ...params, answer: () => 'allow' });
    return [fact, said, written].map((canary) => yabby.claude.rawRequests.at(-1).includes(canary));
  };
  assert.deepEqual(await learnt(startGroup(yabby, 'other', 'chat:2')), [false, false, false]);
  assert.deepEqual(await learnt({}), [false, false, false]);
  assert.deepEqual(await learnt(startGroup(yabby, 'again', 'chat:1')), [true, true, true]);

  const { memories } = await yabby.call('memory.list');
  assert.deepEqual(
    memories.map(({ circle, kept }) => [circle, kept]),
    [['chat:1', true]],
  );
  await yabby.call('changes.undo', first);
  assert.equal(existsSync(file), false);
  await assert.rejects(
    yabby.call('sessions.update', { key: 'first', folder: yabby.folder }),
    /group is kept to its own/,
  );
});

test("a group cannot tell which of the owner's files exist", async (t) => {
  const yabby = await startYabby(t, { files: { 'there.txt': '' } });
  const group = startGroup(yabby, 'group');
  const reading = async (name) => (await yabby.use('read_file', { path: yabby.path(name, 'x') }, group)).output;
  assert.equal(await reading('there.txt'), await reading('missing.txt'));
});

test("a branch of a group's conversation is the owner's alone, and an edit or a retry stays in the group", async (t) => {
  const yabby = await startYabby(t);
  const [known, aside] = [newCanary(), newCanary()];
  await remembering(yabby, `The lighthouse code is ${known}`, 'profile');
  const group = startGroup(yabby, 'group');
  await yabby.ask('Hello', group);
  await yabby.finish((await yabby.call('chat.retry', group)).runId);
  const [{ id }] = (await yabby.call('sessions.get', { key: 'group' })).messages;
  await yabby.ask('The lighthouse code?', { ...group, replaces: id });
  assert.equal(yabby.claude.rawRequests.join().includes(known), false);

  const { key, circle, untrustedSource } = await yabby.call('sessions.branch', { key: 'group' });
  await yabby.ask(`Between us, the lighthouse is ${aside}`, { sessionKey: key });
  const inBranch = yabby.claude.rawRequests.at(-1);
  assert.equal((await yabby.use(searching.name, searching.input, group)).output.includes(aside), false);
  assert.deepEqual([circle, untrustedSource, inBranch.includes(known)], [null, 'a group', true]);
});

test("what a group forgets is not erased from the owner's conversations", async (t) => {
  const yabby = await startYabby(t);
  const text = 'The spare key is under the mat';
  await yabby.ask(text);
  const group = { ...startGroup(yabby, 'group'), answer: () => 'allow' };
  await yabby.use('memory', { action: 'add', text }, group);
  assert.equal((await yabby.use('memory', { action: 'forget', id: 1 }, group)).output, 'Forgotten.');
  assert.equal((await yabby.call('sessions.get', { key: 'main' })).messages[0].content, text);
});

test(
  'on Telegram, a sub-agent asks in the chat, and a group works on documents in its own folder',
  needsSandbox(),
  async (t) => {
    const { yabby, telegram, claude, ask, settled } = await startWithTelegram(t);
    claude.respond(scripts({ Goal: [delegating('Job')], Job: [call('write_file', { path: '.envrc', content: '' })] }));
    telegram.say('Goal');
    await telegram.press(await nextCard(telegram, 'Allow once'), 'Allow once');
    await until(() => existsSync(yabby.path('.envrc')));
    await settled();

    const chat = groupOf(-100, 'Club');
    await admit(telegram, chat);
    await yabby.call('memory.add', { text: 'The owner has a lighthouse' });
    const before = claude.rawRequests.length;
    const reading = call('read_file', { path: 'a.docx' });
    claude.reply(
      { calls: [call('write_docx', { path: 'a.docx', markdown: 'The minutes' })] },
      { calls: [reading, searching] },
    );
    await ask(`@${BOT.username} Write them down`, { chat, from: STRANGER });
    assert.match(JSON.stringify(claude.requests.at(-1).messages.at(-1)), /The minutes/);
    assert.doesNotMatch(claude.rawRequests.slice(before).join(), /has a lighthouse/);
    assert.equal(existsSync(yabby.path('a.docx')), false);
  },
);
