import assert from 'node:assert/strict';
import { test } from 'node:test';
import { commonFolder, withTildes } from './paths.ts';

test('only the home folder itself becomes a tilde', () => {
  assert.equal(
    withTildes('Read /home/a/x, /home/ab/x and /mnt/home/a/x', '/home/a'),
    'Read ~/x, /home/ab/x and /mnt/home/a/x',
  );
});

test('the common folder ends at a whole name, and leaves each path a name of its own', () => {
  assert.equal(commonFolder(['/data/work/a', '/data/work-old/a']), '/data/');
  assert.equal(commonFolder(['/data/work/a', '/data/work']), '/data/');
  assert.equal(commonFolder(['C:\\a\\b', 'D:\\a\\b']), '');
});
