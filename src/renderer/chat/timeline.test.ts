import assert from 'node:assert/strict';
import { test } from 'node:test';
import { timeline } from './timeline.ts';

const message = (id, runId, role, content = '', reasoning = '') => ({
  id,
  runId,
  role,
  content,
  reasoning,
  setAside: false,
  at: id,
});
const run = (id, startedAt, state = 'completed') => ({ id, startedAt, state });
const lay = (chat) => timeline({ calls: [], draft: null, ...chat });
const kinds = (chat) =>
  lay(chat)
    .map(({ kind }) => kind)
    .join(' ');

test('a run of many steps has one block of reasoning and one card', () => {
  const chat = {
    messages: [
      message(1, 'r', 'user'),
      message(2, 'r', 'assistant', '', 'a'),
      message(3, 'r', 'assistant', 'Next', 'b'),
      message(4, 'r', 'assistant', 'Done'),
    ],
    calls: [2, 3].map((messageId) => ({ runId: 'r', messageId })),
    runs: [run('r', 0)],
  };
  assert.equal(kinds(chat), 'user reasoning reply tools reply ending');
  assert.deepEqual([lay(chat)[1].text, lay(chat)[3].calls], ['a\n\nb', chat.calls]);
});

test('a streamed reply keeps its key once it is stored', () => {
  const [messages, runs] = [[message(1, 'r', 'user')], [run('r', 0, 'running')]];
  const streaming = lay({ messages, runs, draft: { content: 'Hi', reasoning: '' } })[1];
  const stored = lay({ messages: [...messages, message(2, 'r', 'assistant', 'Hi')], runs })[1];
  assert.deepEqual(stored, { ...streaming, isStreaming: false });
});

test('a later notice, and a run that said nothing, stand where they happened', () => {
  const entries = lay({
    messages: [message(1, 'first', 'user'), message(5, 'first', 'notice'), message(9, 'last', 'user')],
    runs: [run('last', 8, 'running'), run('silent', 6, 'failed'), run('first', 0)],
  });
  assert.deepEqual(
    entries.map((entry) => entry.run?.id ?? entry.kind),
    ['user', 'first', 'notice', 'silent', 'user', 'last'],
  );
});
