import assert from 'node:assert/strict';
import { test } from 'node:test';
import Database from 'better-sqlite3';
import { fakeClock } from '../../../test/clock.ts';
import { filesHolding, startRemembering } from '../../../test/memory.ts';

const FACT = 'The user keeps bees at Wrzesnia';

/** Claude with a small window, whose every summary has the fact in it. */
async function start(t) {
  const yabby = await startRemembering(t, {
    claude: { window: 8192 },
    clock: fakeClock(),
    settings: { dailyCap: 1000 },
  });
  await yabby.call('models.list');
  const summary = `<facts>\n- ${FACT}\n</facts><notes>${FACT}. They spoke of tides.</notes>`;
  yabby.claude.respond((body) => (body.tools ? 'OK' : summary));
  const summaries = () => yabby.payloads('message').filter(({ message }) => message.role === 'summary').length;
  async function compact(params) {
    for (const before = summaries(); summaries() === before; ) await yabby.ask('The tide turns. '.repeat(300), params);
  }
  return Object.assign(yabby, { compact });
}

test("a summary's facts are saved once, but not from a private conversation, and unconfirmed after untrusted content", async (t) => {
  const yabby = await start(t);
  await yabby.compact({ sessionKey: 'private', private: true });
  assert.deepEqual(await yabby.texts(), []);
  await yabby.compact({ sessionKey: 'untrusted', context: { text: 'A page', source: 'a page' } });
  assert.deepEqual([await yabby.texts({ kept: true }), await yabby.texts()], [[], [FACT]]);
  await yabby.compact();
  await yabby.compact();
  assert.partialDeepStrictEqual(await yabby.call('memory.list'), {
    total: 1,
    memories: [{ kept: true, layer: 'note', origin: 'summary' }],
  });
});

test('facts are on disk before the summary that stands in for them', async (t) => {
  const yabby = await start(t);
  const database = new Database(yabby.core.paths.database, { readonly: true });
  t.after(() => database.close());
  const stored = [];
  yabby.core.subscribe(({ event, payload }) => {
    if (event === 'message' && payload.message.role === 'summary') {
      stored.push(database.prepare('SELECT count(*) FROM memories').pluck().get());
    }
  });
  await yabby.compact();
  assert.deepEqual(stored, [1]);
});

test("a summary does not share an agent's own memory with the others", async (t) => {
  const yabby = await start(t);
  await yabby.add(FACT, { agent: 'default' });
  await yabby.compact();
  assert.deepEqual(await yabby.texts({ agent: null }), []);
});

test('a summary brings back neither a replaced fact nor a forgotten one', async (t) => {
  const yabby = await start(t);
  await yabby.compact();
  const [{ id }] = await yabby.memories();
  await yabby.call('memory.update', { id, text: 'Gave up beekeeping' });
  await yabby.compact();
  assert.deepEqual(await yabby.texts(), ['Gave up beekeeping']);

  await yabby.call('memory.forget', { ids: [id] });
  assert.deepEqual(filesHolding(yabby.env.YABBY_HOME, 'Wrzesnia'), []);
  await yabby.compact();
  assert.deepEqual(await yabby.texts({ kept: true }), []);
});

test('a memory is recalled again once it has left the window', async (t) => {
  const yabby = await start(t);
  await yabby.add('The boat is moored at Kiel', { layer: 'note' });
  await yabby.ask('My boat?');
  await yabby.compact();
  assert.doesNotMatch(yabby.claude.rawRequests.at(-1), /Kiel/);
  assert.match(await yabby.promptFor('My boat?', { sessionKey: 'main' }), /Kiel/);
});
