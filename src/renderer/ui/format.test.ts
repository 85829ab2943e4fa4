import assert from 'node:assert/strict';
import { test } from 'node:test';
import { revealHidden } from './format.ts';

test('invisible selectors, which can carry a message, are spelled out, but an emoji keeps its own', () => {
  assert.equal(revealHidden('Hi\u{E0100}\uFE0F ❤\uFE0F\uFE0F'), 'Hi‹U+E0100›‹U+FE0F› ❤\uFE0F‹U+FE0F›');
});
