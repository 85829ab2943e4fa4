import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { ReplyStream } from './reply-stream.ts';

function writtenBy(act) {
  let written = '';
  act(
    new ReplyStream((text) => {
      written += text;
    }),
  );
  return written;
}

test('attempts that break anywhere and say the same are written once', async () => {
  const attempts = fc.array(fc.array(fc.nat(40)), { maxLength: 4 });
  await fc.assert(
    fc.property(fc.string({ maxLength: 40 }), attempts, (reply, cutsOfEach) => {
      const written = writtenBy((stream) => {
        for (const cuts of cutsOfEach) {
          stream.discardDraft();
          const ends = cuts.toSorted((one, other) => one - other);
          for (const [at, end] of ends.entries()) stream.add(reply.slice(ends[at - 1] ?? 0, end));
        }
        stream.finish(reply);
      });
      assert.equal(written, reply);
    }),
  );
});

test('an attempt that says something else starts afresh after a blank line', () => {
  const written = writtenBy((stream) => {
    stream.add('It is five');
    stream.discardDraft();
    stream.add('It is ');
    stream.add('six.');
    stream.storeDraft();
    stream.finish('It is six.');
  });
  assert.equal(written, 'It is five\n\nIt is six.');
});
