import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { callsOf, image, PIXEL, resultsFor, SONNET, startModels, user } from '../../../../test/models.ts';
import { YabbyError } from '../../../contract/errors.ts';

const HAIKU = 'claude/claude-haiku-4-5';
const READ = { name: 'read_file', input: { path: 'a.txt' } };
const LONG_SYSTEM = 'Be careful. '.repeat(500);
const typesIn = (message) => message.content.map((block) => block.type);
const promptSize = (tokens) => tokens.inputTokens + tokens.cacheReadTokens + tokens.cacheWriteTokens;

test('each request starts with the one before it, byte for byte, and reads all of it from the cache', async (t) => {
  const { claude, ask } = await startModels(t);
  claude.reply({ thinking: '', redacted: true, text: 'On it', calls: [READ] }, { thinking: 'so', text: 'Done' });
  const history = [user('Read it')];
  const replies = [];
  for (let step = 0; step < 3; step++) {
    const reply = await ask(SONNET, history, { system: LONG_SYSTEM });
    history.push(reply.message, reply.stop === 'calls' ? resultsFor(reply.message) : user('Thanks'));
    replies.push(reply);
  }
  for (const step of [1, 2]) {
    assert.ok(claude.rawRequests[step].startsWith(claude.rawRequests[step - 1].slice(0, -']}'.length)));
    assert.equal(replies[step].tokens.cacheReadTokens, promptSize(replies[step - 1].tokens));
  }
  assert.deepEqual(typesIn(claude.requests[2].messages[1]), ['thinking', 'redacted_thinking', 'text', 'tool_use']);
  assert.deepEqual(claude.dropped, []);

  const other = await ask(SONNET, [user('A new conversation')], { system: LONG_SYSTEM });
  assert.ok(other.tokens.cacheReadTokens > 1500, 'shares the system prompt and tools');
});

for (const count of [9, 10, 40]) {
  test(`the cache survives ${count} calls in one reply`, async (t) => {
    const { claude, ask } = await startModels(t);
    claude.reply({ thinking: 'many', calls: Array(count).fill(READ) });
    const asked = user('long '.repeat(2000));
    const first = await ask(SONNET, [asked]);
    const second = await ask(SONNET, [asked, first.message, resultsFor(first.message)]);
    assert.equal(second.tokens.cacheReadTokens, promptSize(first.tokens));
    assert.deepEqual(claude.dropped, []);
  });
}

test('thinking goes back only to its model, and is dropped when what came before it has changed', async (t) => {
  const { claude, ask } = await startModels(t);
  claude.reply({ thinking: 'secret plan', calls: [READ] });
  const { message } = await ask(SONNET, [user('Read it')]);

  await ask('claude/claude-opus-5-6', [user('Read it'), message, resultsFor(message)]);
  assert.deepEqual(typesIn(claude.requests[1].messages[1]), ['tool_use']);

  await ask(SONNET, [user('A summary of what came before'), message, resultsFor(message)]);
  assert.deepEqual(
    claude.dropped.map((block) => block.reason),
    ['prefix_binding_mismatch'],
  );
});

test('effort follows the setting, and an older model gets a budget that fits the reply', async (t) => {
  const { claude, ask } = await startModels(t, { settings: { effort: 'high' } });
  await ask(SONNET, [user('Hi')]);
  claude.reply({ thinking: 'hm', text: 'Hello' });
  const { message } = await ask(HAIKU, [user('Hi')]);
  await ask(HAIKU, [user('Hi')], { maxOutputTokens: 4000 });
  await ask(HAIKU, [user('Changed'), message, user('Again')], { maxOutputTokens: 900 });
  const [adaptive, ...older] = claude.requests;
  assert.deepEqual([adaptive.thinking.type, adaptive.output_config], ['adaptive', { effort: 'high' }]);
  assert.equal(adaptive.max_tokens, 32_000);
  assert.deepEqual(
    older.map((body) => body.thinking?.budget_tokens),
    [16_000, 2000, undefined],
  );
});

test('any history that another model may have left makes a valid request', async (t) => {
  const { ask } = await startModels(t);
  const awkward = fc.constantFrom('', ' \n', 'cut \ud83d', '\ude00', '\\ud83d', '\\\ud83d', '😀');
  const text = fc.oneof(awkward, fc.string());
  const block = (...types) => fc.record({ type: fc.constantFrom(...types), text });
  const call = fc.record({ type: fc.constant('call'), name: text, input: fc.oneof(text, fc.jsonValue()) });
  const message = fc.oneof(
    fc.record({
      role: fc.constant('user'),
      blocks: fc.array(fc.oneof(block('text', 'context'), fc.constant(image('a')))),
    }),
    fc.record({ role: fc.constant('notice'), blocks: fc.array(block('text')) }),
    fc.record({ role: fc.constant('assistant'), blocks: fc.array(fc.oneof(block('text', 'reasoning'), call)) }),
  );
  const result = fc.record({ text, failed: fc.boolean(), images: fc.constantFrom([], [image('b')]) });
  const check = async (model, messages, given, system) => {
    let ids = 0;
    const history = messages.flatMap((each) => {
      const made = { ...each, blocks: each.blocks.map((one) => ({ ...one, id: `call_${ids++}` })) };
      return callsOf(made).length > 0 ? [made, resultsFor(made, given)] : [made];
    });
    assert.equal((await ask(model, [user('Hi'), ...history, user('Go on')], { system })).stop, 'end');
  };
  const property = fc.asyncProperty(fc.constantFrom(SONNET, HAIKU), fc.array(message), result, text, check);
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test('only half of an emoji is replaced', async (t) => {
  const { claude, ask } = await startModels(t);
  await ask(SONNET, [user('😀 \\ud83d \\\ud83d')]);
  assert.equal(claude.requests[0].messages[0].content[0].text, '😀 \\ud83d \\\uFFFD');
});

test('images are sent in messages and in results', async (t) => {
  const { claude, ask } = await startModels(t);
  claude.reply({ calls: [READ] });
  const asked = user('Compare', image('a'));
  const { message } = await ask(SONNET, [asked]);
  await ask(SONNET, [asked, message, resultsFor(message, { images: [image('b')] })]);
  const [first, , last] = claude.requests[1].messages;
  const sent = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PIXEL } };
  assert.deepEqual([first.content[1], last.content[0].content[1]], [sent, sent]);
});

test('too many, too large or missing images give way, and the model is told', async (t) => {
  const { claude, ask } = await startModels(t);
  const shown = async (count, readImage) => {
    const history = Array.from({ length: count }, (_, index) => user('Look', image(String(index))));
    await ask(HAIKU, history, { readImage });
    return claude.requests.at(-1).messages.map(({ content }) => content[1].source?.data.length ?? content[1].text);
  };
  const older = '[An image is left out here: it made room for newer ones.]';
  assert.deepEqual(await shown(105, () => 'AAAA'), [...Array(90).fill(older), ...Array(15).fill(4)]);
  assert.deepEqual(await shown(7, () => 'A'.repeat(5e6)), [...Array(3).fill(older), ...Array(4).fill(5e6)]);
  const missing = () => {
    throw new YabbyError('not_found', 'Gone');
  };
  assert.deepEqual(await shown(1, missing), ['[An image is left out here: it is no longer stored.]']);
});

test('an image that Claude refuses is left out from then on, and earlier ones stay', async (t) => {
  const { claude, ask } = await startModels(t);
  const history = [user('One', image('good')), user('Two', image('bad'))];
  await ask(SONNET, history.slice(0, 1));
  claude.reply({ status: 400, error: 'Could not process image' });
  await assert.rejects(ask(SONNET, history), { message: /refused an image/, retry: { afterMs: 0 } });
  await ask(SONNET, history);
  assert.deepEqual(claude.requests[2].messages.map(typesIn), [
    ['text', 'image'],
    ['text', 'text'],
  ]);
});

test("nothing in the process's own environment reaches a request", async (t) => {
  const planted = { ANTHROPIC_CUSTOM_HEADERS: 'x-other: planted', ANTHROPIC_AUTH_TOKEN: 'planted' };
  const { env } = process;
  process.env = { ...env, ...planted };
  t.after(() => (process.env = env));
  const { sent, ask } = await startModels(t);
  await ask(SONNET, [user('Hi')]);
  assert.doesNotMatch([...sent[0].headers].join(), /planted/);
});
