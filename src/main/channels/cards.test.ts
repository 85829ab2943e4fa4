import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { nextCard, startWithTelegram } from '../../../test/channels.ts';
import { agreeable, calling, manage, onBoard, report, scriptedTeam, tell } from '../../../test/team.ts';
import { OWNER, STRANGER } from '../../../test/telegram-server.ts';
import { temporaryFolder } from '../../../test/temporary.ts';
import { until } from '../../../test/until.ts';

/** Has the model write outside the granted folder, which needs an approval. */
function writingOutside(claude, content = 'hello') {
  const file = path.join(temporaryFolder(), 'note.txt');
  claude.reply({ calls: [{ name: 'write_file', input: { path: file, content } }] }, 'Finished.');
  return file;
}

test('only the owner’s button approves: no words do, and no stranger does', async (t) => {
  const { yabby, telegram, claude, settled } = await startWithTelegram(t);
  const file = writingOutside(claude, 'first\n**second** \u202egnp');
  telegram.say('Write it');
  const card = await nextCard(telegram, 'Allow once');
  assert.ok(card.text.includes(file) && card.text.includes('+**second** \\u{202e}gnp'), card.text);
  assert.match(card.text, /outside the granted folders.*Grant 1\. In this conversation: Read and change/s);

  for (const words of ["No, don't approve", 'yes', 'Allow once', card.buttons[0].callback_data]) telegram.say(words);
  assert.equal(await telegram.press(card, 'Allow once', STRANGER), 'Only the owner can press this.');
  await until(() => telegram.textsTo(OWNER).at(-1).startsWith('Only a button'));
  await settled();
  await yabby.restart();
  assert.deepEqual([(await yabby.call('approvals.list')).length, existsSync(file)], [1, false]);

  const before = { ...card };
  assert.equal(await telegram.press(card, 'Allow once'), 'Allowed.');
  await until(() => telegram.textsTo(OWNER).at(-1) === 'Finished.');
  await settled();
  assert.deepEqual([existsSync(file), card.buttons, telegram.sent.length], [true, [], 3]);
  assert.match(card.text, /^Allowed: /);
  assert.match(await telegram.press(before, 'Deny'), /dealt with already/);
});

test('a card follows the desktop, after a time with no connection too, and can give a wider grant', async (t) => {
  const { yabby, telegram, claude, settled } = await startWithTelegram(t);
  writingOutside(claude);
  telegram.say('Write it');
  const card = await nextCard(telegram, 'Deny');
  await yabby.call('channels.switch', { name: 'telegram', on: false });
  await yabby.call('approvals.resolve', { id: (await yabby.nextApproval()).id, decision: 'deny' });
  await yabby.call('channels.switch', { name: 'telegram', on: true });
  await until(() => card.text.startsWith('Denied: '));
  await settled();

  const file = writingOutside(claude);
  telegram.say('Again');
  await telegram.press(await nextCard(telegram, 'Grant 2'), 'Grant 2');
  await until(() => existsSync(file));
  const granted = (await yabby.call('grants.list')).find(({ rule }) => rule.path === path.dirname(file));
  assert.equal(granted.scope, 'always');
});

test('what is too long for a card comes whole, as a file before it', async (t) => {
  const { telegram, claude, ask } = await startWithTelegram(t);
  writingOutside(claude, `${'filler\n'.repeat(1000)}the last line`);
  telegram.say('Write it');
  const card = await nextCard(telegram, 'Deny');
  assert.match(String(telegram.sent[0].document.bytes), /\+the last line/);
  assert.match(card.text, /in the file above/);
  assert.equal(await ask('/stop'), 'Stopped.');
  await until(() => card.text.startsWith('No longer needed: '));
});

test('a schedule’s approval and its result reach the main chat, and one at the desk does not', async (t) => {
  const { yabby, telegram, claude, settled } = await startWithTelegram(t);
  writingOutside(claude);
  await yabby.ask('At the desk', { answer: () => settled().then(() => 'deny') });
  assert.deepEqual(telegram.sent, []);

  const file = writingOutside(claude);
  const deliver = { to: 'chat', chat: `telegram:${OWNER.id}` };
  const { id } = await yabby.call('schedules.create', {
    name: 'Digest',
    when: { kind: 'cron', cron: '0 9 * * *' },
    text: 'Write',
    deliver,
    paused: true,
  });
  await yabby.call('schedules.run', { id });
  const card = await nextCard(telegram, 'Allow once');
  assert.match(card.text, /From “.*Digest/);
  await telegram.press(card, 'Allow once');
  await until(() => telegram.textsTo(OWNER).includes('Finished.'));
  assert.ok(existsSync(file));
});

/** A team whose one worker writes outside the granted folder. Its manager first asks the user, if `question` is given. */
function teamWritingOutside(claude, { question, assistant }) {
  const file = path.join(temporaryFolder(), 'note.txt');
  function manager(turn) {
    if (turn.results.length > 0) return agreeable(turn);
    if (/Split the goal/.test(turn.said))
      return question ? manage('ask_user', { text: question }) : manage('add', { title: 'Write the note' });
    return /request_approval/.test(turn.said) ? manage('request_approval', { id: '002' }) : agreeable(turn);
  }
  const asking = [calling('write_file', { path: file, content: 'hello' }), tell('May I?')];
  const worker = ({ said, results }) => (/was allowed/.test(said) ? [report()] : asking)[results.length];
  claude.respond(scriptedTeam({ manager, worker, assistant }));
  return file;
}

const statingGoal = ({ results }) => results.length === 0 && onBoard('goal', { text: 'Make a note.' });

test('a goal from the chat asks there, and reports there once', async (t) => {
  const { telegram, claude, settled } = await startWithTelegram(t);
  const file = teamWritingOutside(claude, { assistant: statingGoal });
  telegram.say('Have the team do it');
  const card = await nextCard(telegram, 'Allow once');
  assert.match(card.text, /From “.*Write the note/);
  await telegram.press(card, 'Allow once');
  const reports = () => telegram.textsTo(OWNER).filter((text) => /^Goal 001 .* is finished/.test(text));
  await until(() => reports().length > 0);
  await settled();
  assert.deepEqual([reports().length, existsSync(file)], [1, true]);
});

test("a manager's question reaches the chat of its goal once", async (t) => {
  const { telegram, claude, settled } = await startWithTelegram(t);
  teamWritingOutside(claude, { assistant: statingGoal, question: 'Which note?' });
  telegram.say('Have the team do it');
  const asked = () => telegram.textsTo(OWNER).filter((text) => /Which note/.test(text));
  await until(() => asked().length > 0);
  await settled();
  assert.equal(asked().length, 1);
});

test('private work tells the chat only that it waits, and asks before it sends there', async (t) => {
  const { yabby, telegram, claude, settled } = await startWithTelegram(t);
  const sent = await yabby.use('send_message', { text: 'A note' }, { private: true });
  assert.deepEqual([sent.approvals.length, telegram.sent], [1, []]);

  for (const [at, question] of [undefined, 'Which note?'].entries()) {
    teamWritingOutside(claude, { assistant: statingGoal, question });
    await yabby.ask('Have the team do it');
    await until(() => telegram.sent.length > at);
  }
  await settled();
  assert.deepEqual(
    telegram.sent.map(({ text, buttons }) => [/^Something needs you/.test(text), /note/.test(text), buttons]),
    Array(2).fill([true, false, []]),
  );
});
