import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setUpComputer } from '../../../../test/command.ts';
import { filesHolding } from '../../../../test/memory.ts';
import { startOnTerminal } from '../../../../test/terminal.ts';
import { startYabby } from '../../../../test/yabby.ts';

const LIST = { title: 'Requirements', items: ['Export to PDF', 'Dark mode', 'Sync'] };
const OFFER = { calls: [{ name: 'confirm_items', input: LIST }] };
const textsOf = (lists) => lists.flatMap(({ items }) => items.map(({ text }) => text));

test('a list outlasts a restart, and only what the user accepted is stored, in their words', async (t) => {
  const yabby = await startYabby(t);
  yabby.claude.reply(OFFER, 'Noted.');
  const runId = await yabby.send('List them.');
  const { id } = await yabby.nextApproval();
  await yabby.restart();
  for (const wrong of [{ skip: [3] }, { edits: [{ row: 3, text: 'More' }] }, { edits: [{ row: 0, text: ' ' }] }]) {
    await assert.rejects(yabby.call('approvals.resolve', { id, decision: 'allow', ...wrong }), { code: 'bad_request' });
  }
  const run = await yabby.finish(runId, () => ({
    decision: 'allow',
    skip: [1],
    edits: [{ row: 2, text: 'Sync hourly' }],
  }));
  assert.deepEqual([run.approvals[0].id, run.calls[0].summary], [id, '2 of 3 accepted, 1 edited']);
  assert.match(run.calls[0].output, /Sync hourly \(edited by the user\)\n\nRejected:\n- Dark mode$/);
  const rejected = await yabby.use('confirm_items', LIST, {
    answer: () => ({ decision: 'deny', advice: 'Too vague' }),
  });
  assert.match(rejected.output, /^Rejected:.*Too vague$/s);
  const lists = await yabby.call('items.list');
  assert.deepEqual(textsOf(lists), ['Export to PDF', 'Sync hourly']);

  await assert.rejects(yabby.call('items.delete', { ids: [lists[0].items[1].id, 99] }), /nothing was deleted/);
  await yabby.call('items.delete', { ids: [lists[0].items[0].id] });
  assert.deepEqual(textsOf(await yabby.call('items.list', { sessionKey: 'main' })), ['Sync hourly']);
  await yabby.call('sessions.delete', { key: 'main' });
  assert.deepEqual(await yabby.call('items.list'), []);
});

test("an agent sees its own lists again, with their label, but no private one and no other agent's", async (t) => {
  const yabby = await startYabby(t, { files: { 'notes.txt': 'Notes' } });
  await yabby.call('agents.save', { id: 'other' });
  await yabby.use('read_file', { path: 'notes.txt' }, { sessionKey: 'shared' });
  for (const [sessionKey, more] of Object.entries({
    shared: {},
    hidden: { private: true },
    theirs: { agent: 'other' },
  })) {
    await yabby.use(
      'confirm_items',
      { title: 'List', items: [sessionKey] },
      { sessionKey, answer: () => 'allow', ...more },
    );
  }
  const seenFrom = async (sessionKey) =>
    (await yabby.use('confirmed_items', {}, { sessionKey })).output.match(/(?<=^- ).*/gm);
  assert.deepEqual([await seenFrom('new'), await seenFrom('hidden')], [['shared'], ['hidden']]);
  assert.match((await yabby.call('sessions.get', { key: 'new' })).session.untrustedSource, /notes.txt/);
});

test('forgetting a memory erases it from the items too', async (t) => {
  const yabby = await startYabby(t);
  const text = 'The launch is in Wrzesnia';
  await yabby.use('confirm_items', LIST, { answer: () => ({ decision: 'allow', edits: [{ row: 0, text }] }) });
  await yabby.call('memory.forget', { ids: [(await yabby.call('memory.add', { text })).id] });
  assert.deepEqual(filesHolding(yabby.env.YABBY_HOME, 'Wrzesnia'), []);
});

test('on a terminal, items are edited, rejected and listed', async (t) => {
  const computer = await setUpComputer(t);
  computer.claude.reply(OFFER, 'Noted.');
  const terminal = startOnTerminal(t, ['ask', 'List them.'], computer);
  await terminal.shows('| 3. Sync');
  await terminal.shows('Your answer');
  terminal.type('y except 4\r');
  await terminal.shows('not one of the answers');
  terminal.type('e 3 Sync hourly\ry except 2\r');
  assert.equal(await terminal.ended, 0);
  assert.match(
    (await computer.run(['items', 'list'])).stdout,
    /^Requirements .*\n {2}1 {2}Export to PDF\n {2}2 {2}Sync hourly\n$/,
  );
});
