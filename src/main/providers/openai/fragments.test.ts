import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { CallFragments } from './call-fragments.ts';
import { ThinkTags } from './think-tags.ts';

const cuts = fc.array(fc.nat(), { maxLength: 12 });
function cut(text, places) {
  const edges = [0, ...places.map((at) => at % (text.length + 1)).sort((one, other) => one - other), text.length];
  return edges.slice(1).map((end, at) => text.slice(edges[at], end));
}

function gather(fragments) {
  const calls = new CallFragments(() => {});
  for (const fragment of fragments) calls.add(fragment);
  return calls.finish();
}

const value = fc.oneof(fc.string(), fc.constantFrom('}{', '{"a":1}', '\\', '苏州🦞'), fc.constant({ deep: {} }));
const someCalls = fc.array(
  fc.record({ name: fc.constantFrom('read_file', 'shell'), input: fc.record({ path: value }), cuts }),
  { minLength: 1, maxLength: 4 },
);
const wanted = (calls) => JSON.parse(JSON.stringify(calls.map(({ name, input }) => ({ name, input }))));

/** How each kind of server marks a call's first fragment, and its later ones. */
const MARKS = {
  'by number': { first: (at) => ({ index: at, id: `c${at}` }), later: (at) => ({ index: at }), mixes: true },
  'by number, with no id': { first: (at) => ({ index: at }), later: (at) => ({ index: at }), mixes: true },
  'with one id for all': {
    first: (at) => ({ index: at, id: 'c' }),
    later: (at) => ({ index: at, id: 'c' }),
    mixes: true,
  },
  'by id, with no number': { first: (at) => ({ id: `c${at}` }), later: (at) => ({ id: `c${at}` }), mixes: true },
  'with a new id each time': { first: (at) => ({ index: at, id: `c${at}` }), later: (at) => ({ index: at, id: 'x' }) },
  'with one number for all': { first: (at) => ({ index: 0, id: `c${at}` }), later: () => ({ index: 0 }) },
  'with nothing at all': { first: () => ({}), later: () => ({}) },
  'with the name in each': { first: (at) => ({ index: at }), later: (at) => ({ index: at }), named: true, mixes: true },
};

for (const [how, { first, later, named, mixes }] of Object.entries(MARKS)) {
  test(`calls marked ${how} come out whole, wherever they are cut`, async () => {
    await fc.assert(
      fc.property(someCalls, (calls) => {
        const fragments = calls.flatMap(({ name, input, cuts }, at) =>
          ['', ...cut(JSON.stringify(input), cuts)].map((json, turn) => ({
            ...(turn ? later : first)(at),
            function: { name: turn && !named ? undefined : name, arguments: json },
            turn,
          })),
        );
        if (mixes) fragments.sort((one, other) => one.turn - other.turn);
        assert.deepEqual(gather(fragments), wanted(calls));
      }),
    );
  });
}

test('a name in pieces, arguments as an object and no arguments at all are understood', () => {
  const fragments = [
    { index: 0, function: { name: 'read' } },
    { index: 0, function: { name: '_file', arguments: { path: 'a' } } },
    { index: 1, function: { name: 'clock' } },
  ];
  assert.deepEqual(gather(fragments), [
    { name: 'read_file', input: { path: 'a' } },
    { name: 'clock', input: {} },
  ]);
});

test('no beginning of a call counts as one, but a garbled whole is passed on to be refused', () => {
  const json = JSON.stringify({ path: 'a}', more: { list: ['"}'] } });
  const withArguments = (text) => gather([{ function: { name: 'shell', arguments: text } }]);
  for (let end = 1; end < json.length; end++) assert.equal(withArguments(json.slice(0, end)), undefined);
  assert.deepEqual(withArguments('{path: a}'), [{ name: 'shell', input: '{path: a}' }]);
});

test('only a think tag that opens the reply holds reasoning, wherever the text is cut', async () => {
  const cases = [
    ['\n<think>a < b </thin</think>\n\nUse <think> so.', 'a < b </thin', 'Use <think> so.'],
    ['<think>never closed </th', 'never closed </th', ''],
    ['Write <think>x</think>.', '', 'Write <think>x</think>.'],
    [' <thin', '', ' <thin'],
  ];
  await fc.assert(
    fc.property(fc.constantFrom(...cases), cuts, ([text, reasoning, said], places) => {
      const heard = ['', ''];
      const tags = new ThinkTags({ think: (piece) => (heard[0] += piece), say: (piece) => (heard[1] += piece) });
      for (const piece of cut(text, places)) tags.push(piece);
      tags.end();
      assert.deepEqual(heard, [reasoning, said]);
    }),
  );
});
