import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { fitInto, placeQuick } from './placement.ts';

const position = fc.integer({ min: -10_000, max: 10_000 });
const length = fc.integer({ min: 200, max: 8000 });
const rectangle = fc.record({ x: position, y: position, width: length, height: length });

const contains = (outer, inner) =>
  inner.x >= outer.x &&
  inner.y >= outer.y &&
  inner.x + inner.width <= outer.x + outer.width &&
  inner.y + inner.height <= outer.y + outer.height;

test('a window remembered from a display that is gone comes back wholly visible', async () => {
  await fc.assert(
    fc.property(rectangle, rectangle, (area, bounds) => contains(area, fitInto(area, bounds))),
    { seed: 1 },
  );
});

test('a window that is already visible stays where it is', () => {
  const bounds = { x: -1800, y: 40, width: 900, height: 600 };
  assert.deepEqual(fitInto({ x: -1920, y: 0, width: 1920, height: 1080 }, bounds), bounds);
});

test('the quick prompt is centred on its display', () => {
  const area = { x: 1920, y: 30, width: 1440, height: 870 };
  assert.deepEqual(placeQuick(area, 680, 96), { x: 2300, y: 204, width: 680, height: 96 });
});

test('the quick prompt grows downwards and never off its display', async () => {
  await fc.assert(
    fc.property(rectangle, length, (area, height) => {
      const grown = placeQuick(area, 680, height);
      return contains(area, grown) && grown.y === placeQuick(area, 680, 40).y;
    }),
    { seed: 1 },
  );
});
