import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { WrittenCalls } from './written-calls.ts';

const TOOLS = ['read_file', 'write_file'];
const READ = { name: 'read_file', input: { path: 'a}"{.txt' } };
const JSON_CALL = JSON.stringify({ name: READ.name, arguments: READ.input });
const fenced = (json, language = 'json') => `\`\`\`${language}\n${json}\n\`\`\``;

/** The outcome, which must not depend on how the text was cut into fragments. */
function read(text, { cutShort = false, tools = TOOLS } = {}) {
  const outcomes = [1, 3, 16, text.length + 1].map((size) => {
    const written = new WrittenCalls(tools);
    let streamed = '';
    for (let at = 0; at < text.length; at += size) streamed += written.push(text.slice(at, at + size));
    const { text: rest, calls } = written.finish(cutShort);
    return { text: streamed + rest, calls };
  });
  for (const outcome of outcomes) assert.deepEqual(outcome, outcomes[0]);
  return outcomes[0];
}

test('a call is found in each of the ways that models write one', () => {
  const ways = [
    JSON_CALL,
    `[${JSON_CALL}]\n`,
    fenced(JSON.stringify(JSON.parse(JSON_CALL), null, 4)),
    fenced(JSON_CALL, ''),
    `<tool_call>\n${JSON_CALL}\n</tool_call>`,
    `<tool_call>${JSON_CALL}`,
    `{"type": "function", "function": ${JSON_CALL}}`,
    JSON.stringify({ name: READ.name, parameters: READ.input }),
    JSON.stringify({ arguments: JSON.stringify(READ.input), name: READ.name }),
  ];
  for (const way of ways) {
    assert.deepEqual(read(way), { text: '', calls: [READ] }, way);
    assert.deepEqual(read(`I will look.\n${way}`), { text: 'I will look.\n', calls: [READ] }, way);
  }
  assert.deepEqual(read(`${fenced(JSON_CALL)}\n${fenced(JSON_CALL)}`).calls, [READ, READ]);
});

test('JSON that may be anything else stays text', () => {
  const texts = [
    `${fenced(JSON_CALL)}\nThat is how a call looks.`,
    `Send \`${JSON_CALL}\``,
    `{"example": ${JSON_CALL}}`,
    '{"name": "launch", "arguments": {}}',
    '{"arguments": {}, "name": "launch"}',
    '{"name": "read_file", "description": "Reads", "parameters": {"type": "object"}}',
    '{"name": "read_file"}',
    JSON_CALL.slice(0, -1),
    'Qwen wraps calls in <tool_call> tags.',
    'It ends in <tool_call>',
  ];
  for (const text of texts) assert.deepEqual(read(text), { text, calls: [] });
  assert.deepEqual(read(JSON_CALL, { tools: [] }), { text: JSON_CALL, calls: [] });
});

test('in tags, an unknown tool or garbled arguments are passed on, for the model to be told', () => {
  const garbled = '{"name": "read_file", "arguments": {path: a}}';
  assert.deepEqual(read(`<tool_call>${garbled}</tool_call>`).calls, [{ name: 'read_file', input: garbled }]);
  assert.deepEqual(read('<tool_call>{"name":"launch","arguments":""}').calls, [{ name: 'launch', input: {} }]);
});

test('a reply that was cut short has no calls', () => {
  for (const call of [JSON_CALL, JSON_CALL.slice(0, -6)]) {
    assert.deepEqual(read(`So: ${call}`, { cutShort: true }), { text: 'So: ', calls: [] });
  }
});

test('ordinary code streams without waiting for the end', () => {
  const code = `${fenced('{\n  "name": "my-package",\n  "files": ["a"]\n}')}\nif (a < b) { return [1]; }`;
  const written = new WrittenCalls(TOOLS);
  assert.equal([...code].map((character) => written.push(character)).join(''), code);
});

test('text with no call in it is never changed', async () => {
  const piece = fc.constantFrom(...'{}[]"`<\\ \n:,a', '```', '<tool_call>', '{"name":', '{"arguments":', '"read_file"');
  const check = (pieces) => {
    const { text, calls } = read(pieces.join(''));
    assert.ok(calls.length > 0 || text === pieces.join(''));
  };
  await fc.assert(fc.property(fc.array(piece, { maxLength: 30 }), check), { seed: 1, numRuns: 1000 });
});
