import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createPatch } from 'diff';
import { diffLines } from './diff-lines.ts';

test('a changed line that looks like a header is still shown', () => {
  assert.deepEqual(diffLines(createPatch('a.sql', 'same\n-- old\n', 'same\n++ new\n')), [
    { kind: 'same', text: 'same', number: 1 },
    { kind: 'removed', text: '-- old', number: 2 },
    { kind: 'added', text: '++ new', number: 2 },
  ]);
});

test('a patch that was cut short shows what there is, and the note after it', () => {
  assert.deepEqual(diffLines('@@ -1,0 +1,900 @@\n+one\n[899 more lines]'), [
    { kind: 'added', text: 'one', number: 1 },
    { kind: 'note', text: '[899 more lines]' },
  ]);
});
