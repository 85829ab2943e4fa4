import assert from 'node:assert/strict';
import { test } from 'node:test';
import Database from 'better-sqlite3';
import { memoryText, withFirstSchema } from '../../../../test/first-schema.ts';
import { filesHolding, remembering, startRemembering } from '../../../../test/memory.ts';
import { needsSandbox } from '../../../../test/programs.ts';
import { Eraser } from './eraser.ts';
import { TRACES } from './traces.ts';

const OLD = 'Sees Dr "Quenneville" about 偏头痛';
const NEW = `Takes zolmitriptan for it, ${'and rests in the dark, '.repeat(20)}says Wrzesniewski`;
const WORDS = ['Quenneville', '偏头痛', 'zolmitriptan', 'Wrzesniewski'];

const holding = (yabby, words = WORDS) =>
  words.flatMap((word) => filesHolding(yabby.env.YABBY_HOME, word).map((file) => `${word} in ${file}`));

/** Puts a memory everywhere that it can get to. The user's own words are different ones. */
async function spread(yabby) {
  const thinking = 'So they consult Quenneville.';
  yabby.claude.reply(
    { thinking, calls: [remembering({ action: 'add', text: OLD })] },
    { thinking: 'Easy.', text: `Noted: ${OLD}.` },
  );
  await yabby.ask('I have a doctor for my headaches');
  const [{ id }] = await yabby.memories();
  await yabby.promptFor('Hello', { sessionKey: 'frozen' });
  await yabby.call('memory.update', { id, layer: 'note' });
  assert.match(await yabby.promptFor('Which Dr?', { sessionKey: 'recalled' }), /Quenneville/);
  await yabby.memory({ action: 'update', id, text: NEW });
  await yabby.memory({ action: 'list' }, { sessionKey: 'listed' });
  await yabby.memory({ action: 'search', text: 'rests dark noted' }, { sessionKey: 'searched' });
  await yabby.call('sessions.branch', { key: 'main', newKey: 'branch' });
  await yabby.call('memory.exportFiles', { path: yabby.folder });
  await yabby.use('read_file', { path: 'MEMORY.md' }, { sessionKey: 'read' });
  await yabby.memory({ action: 'forget', id }, { sessionKey: 'read' });
  return id;
}

test('forgetting leaves no byte of any version in the data folder, and every conversation goes on', async (t) => {
  const yabby = await startRemembering(t);
  const id = await spread(yabby);
  await yabby.add('Likes tea');
  for (const word of WORDS) assert.notDeepEqual(holding(yabby, [word]), []);

  const { conversations } = await yabby.call('memory.forget', { ids: [id] });
  assert.deepEqual(holding(yabby), []);
  assert.deepEqual(
    conversations.map(({ key }) => key),
    ['main'],
  );
  assert.deepEqual(await yabby.call('memory.search', { query: WORDS.join(' ') }), []);

  for (const { key } of await yabby.call('sessions.list')) {
    const run = await yabby.ask('Go on', { sessionKey: key });
    assert.equal(run.state, 'completed');
    assert.doesNotMatch(yabby.claude.rawRequests.at(-1), new RegExp(WORDS.join('|')));
  }
  assert.deepEqual(await yabby.texts(), ['Likes tea']);
});

test('a whole output that was too long for the model is erased in its file', needsSandbox(), async (t) => {
  const filler = 'An ordinary line.\n'.repeat(5000);
  const yabby = await startRemembering(t, { files: { 'long.txt': `${filler}${OLD}\n${filler}` } });
  const { id } = await yabby.add(OLD);
  const call = await yabby.use('shell', { command: 'cat long.txt' });
  assert.match(holding(yabby).join(), /Quenneville in outputs/);

  await yabby.call('memory.forget', { ids: [id] });
  assert.deepEqual(
    holding(yabby).filter((place) => !place.includes(' in undo')),
    [],
  );
  assert.ok((await yabby.call('calls.get', { id: call.id })).output.includes('line.\n[forgotten]\nAn'));
});

test('the model can forget in the middle of a run, which goes on without the text', async (t) => {
  const yabby = await startRemembering(t);
  const { id } = await yabby.add(OLD);
  yabby.claude.reply({ thinking: `That is: ${OLD}`, calls: [remembering({ action: 'forget', id })] }, 'It is gone.');
  const run = await yabby.ask('Forget my doctor');
  assert.deepEqual([run.state, run.approvals, holding(yabby)], ['completed', [], []]);
  assert.doesNotMatch(yabby.claude.rawRequests.at(-1), /Quenneville/);
});

test('a copy that the user typed goes too, from a title, a link and an imported message', async (t) => {
  const yabby = await startRemembering(t);
  const text = 'my doctor Quenneville books at https://zolmitriptan.test/Wrzesniewski';
  await yabby.ask(`Please keep in mind from now on that ${text}. Thanks!`, { sessionKey: 'said' });
  await yabby.call('sessions.branch', { key: 'said', newKey: 'branch' });
  await yabby.call('memory.import', { messages: [{ id: 1, conversation: 'c', speaker: 'Ann', text: `So ${text}?` }] });
  await yabby.memory({ action: 'search', text: 'doctor' });
  const { id } = await yabby.add(text);

  await yabby.call('memory.forget', { ids: [id] });
  assert.deepEqual(holding(yabby), []);
  const { messages } = await yabby.call('sessions.get', { key: 'said' });
  assert.equal(messages[0].content, 'Please keep in mind from now on that [forgotten]. Thanks!');
  assert.equal((await yabby.ask('Go on', { sessionKey: 'said' })).state, 'completed');
});

test('deleting a conversation or an import also erases what searches quoted of it', async (t) => {
  const yabby = await startRemembering(t);
  await yabby.ask('My doctor is called Quenneville', { sessionKey: 'said' });
  await yabby.call('memory.import', {
    messages: [{ id: 1, conversation: 7, text: 'The doctor prescribed zolmitriptan' }],
  });
  assert.match((await yabby.memory({ action: 'search', text: 'doctor' })).output, /^(?=.*Quenneville).*zolmitriptan/s);

  await yabby.call('sessions.delete', { key: 'said' });
  await yabby.call('memory.removeImported', { conversation: 7 });
  assert.deepEqual(holding(yabby), []);
  assert.equal((await yabby.ask('Go on')).state, 'completed');
});

test('every table that holds text of a conversation is searched for copies, and goes with it', async (t) => {
  const database = new Database((await startRemembering(t)).core.paths.database, { readonly: true });
  t.after(() => database.close());
  const tables = database
    .prepare(`SELECT name, sql FROM sqlite_schema WHERE type = 'table' AND sql LIKE '%conversation_id%'`)
    .all()
    // A side job's row holds only ids, and goes with its run.
    .filter(({ name, sql }) => sql.includes('TEXT') && name !== 'side_jobs');
  const undoAndSpending = ['change_sets', 'folder_choices', 'model_calls', 'task_runs'];
  const handledApart = [...undoAndSpending, 'memory_versions', 'quotations', 'vouched_urls', 'grants', 'loaded_skills'];
  const names = (rows) => rows.map(({ name }) => name).sort();
  assert.deepEqual(names(tables.filter(({ name }) => !(name in TRACES))), handledApart.sort());
  const outliving = tables.filter(({ sql }) => !sql.includes('REFERENCES conversations ON DELETE CASCADE'));
  assert.deepEqual(names(outliving), [...undoAndSpending, 'memory_versions'].sort());
});

test('hundreds of copies go, with the one that the user typed', async (t) => {
  const { env } = withFirstSchema({ conversations: 3, messages: 7000, long: 10, memories: 1 });
  const yabby = await startRemembering(t, { env });
  await yabby.ask(memoryText(1));
  const found = () => yabby.call('sessions.list', { query: memoryText(1) });
  assert.ok((await found()).some(({ key }) => key === 'main'));
  const { conversations } = await yabby.call('memory.forget', { ids: [1] });
  assert.deepEqual(conversations.map(({ key }) => key).sort(), ['long', 'main']);
  assert.ok(!(await found()).some(({ key }) => key === 'main'));
  assert.deepEqual(holding(yabby, [memoryText(1)]), [`${memoryText(1)} in backups/before-version-2.db`]);
});

test('each of thousands of texts is erased, however short its words', () => {
  const texts = [...Array.from({ length: 3000 }, (_, at) => `The user owns item ${at} now`), 'I am 42 or so, ok'];
  assert.equal(new Eraser(texts).text(texts.slice(-50).join(';')), Array(50).fill('[forgotten]').join(';'));
});

test('a text is erased in any case and spacing, whole or shortened, and nothing else is', () => {
  const long = 'The spare key is under the third flowerpot from the left';
  const eraser = new Eraser(['Lives in Paris.', 'Vim', long, '周五去苏州看展']);
  for (const [text, erased] of [
    ['She LIVES\n in paris, yes', 'She [forgotten], yes'],
    ['Olives in Paris; lives in Parisian style', 'Olives in Paris; lives in Parisian style'],
    [`${long.slice(0, 45)}… (today)`, '[forgotten] (today)'],
    [`${long.slice(0, 45)}right`, `${long.slice(0, 45)}right`],
    ['他说周五去苏州看展了', '他说[forgotten]了'],
    ['Install Vim', 'Install Vim'],
  ]) {
    assert.equal(eraser.text(text), erased);
  }
  assert.equal(eraser.prompt('Use Vim\n[3] Vim (2027-01-02)'), 'Use Vim\n[3] [forgotten] (2027-01-02)');
});
