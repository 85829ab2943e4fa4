import assert from 'node:assert/strict';
import { test } from 'node:test';
import { barsOf, marksFor } from './scale.ts';

test('a scale has round marks that hold every value', () => {
  assert.deepEqual(marksFor([61_750, 27_400], true), [0, 20_000, 40_000, 60_000, 80_000]);
  assert.deepEqual(marksFor([-0.12, 0.3], true), [-0.2, -0.1, 0, 0.1, 0.2, 0.3]);
  assert.deepEqual(marksFor([198, 229], false), [190, 200, 210, 220, 230]);
  assert.deepEqual(marksFor([], true), [0, 0.2]);
});

test('stacked gains and losses pile up on their own sides of zero', () => {
  const series = [2, -1, null, 3].map((value) => ({ name: '', values: [value] }));
  assert.deepEqual(barsOf({ type: 'column', stacked: true, categories: ['a'], series }), [
    [{ from: 0, to: 2 }, { from: 0, to: -1 }, null, { from: 2, to: 5 }],
  ]);
});
