import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { readMessage } from '../../../../test/feishu/rules.ts';
import { replyCards, splitForCards } from './cards.ts';

/** As the stand-in takes them, which refuses a card that is too large, has too many tables or shows an image. */
const shown = (markdown) => splitForCards(markdown).map((part) => readMessage('interactive', replyCards(part)[0]));
const textOf = (markdown) =>
  shown(markdown)
    .map(({ text }) => text)
    .join('\n');
const table = (rows) =>
  `| Name | Sum |\n| --- | --: |\n${Array.from({ length: rows }, (_, at) => `| row ${at} | ${at} |\n`).join('')}`;

test('what looks like markup arrives as it was written', () => {
  for (const text of ['a lone _ and snake_case_name', 'Write to <a@example.com>.', '1 < 2 & <b>3</b>', 'Vec<String>']) {
    assert.equal(textOf(text), text);
  }
  assert.equal(textOf('`a<b` and\n\n```html\n<p>![x](y)</p>\n```'), 'a<b and\n\n<p>![x](y)</p>');
  assert.deepEqual(shown('![chart](http://site.test/a.png) <https://site.test/b>')[0].links, [
    'http://site.test/a.png',
    'https://site.test/b',
  ]);
});

test('a long reply is cut between lines, and its code block or table starts again', () => {
  const lines = Array.from({ length: 1200 }, (_, at) => `print("第 ${at} 行 <i>")`);
  const code = shown(`\`\`\`python\n${lines.join('\n')}\n\`\`\``);
  assert.ok(code.length > 1);
  assert.deepEqual(
    code.flatMap(({ text }) => text.split('\n')),
    lines,
  );

  const parts = splitForCards(table(1500));
  assert.ok(parts.length > 1 && parts.every((part) => part.startsWith(table(0))));
  assert.equal(parts.join('').match(/row \d+/g).length, 1500);
  assert.equal(shown(Array(7).fill(table(2)).join('\n')).length, 3);
  assert.equal(splitForCards('😀'.repeat(20_000)).join(''), '😀'.repeat(20_000));
});

test('no text becomes a mention, or a card that is too large', async () => {
  const bits = [
    '<at id=all>',
    '</at>',
    '<AT email=a@b.c>',
    '< at',
    '<person id=1>',
    '<',
    'at ',
    '`',
    '```',
    '~~~',
    '\n',
    '\\',
    '!',
    '![',
    '](k)',
    '> ',
    '    ',
    '"'.repeat(3000),
    '\u0001'.repeat(3000),
  ];
  const texts = fc.array(fc.constantFrom(...bits), { maxLength: 14 }).map((some) => some.join(''));
  await fc.assert(
    fc.property(texts, (text) => {
      for (const [rich, plain] of splitForCards(text).map((part) => replyCards(part, 'Thinking…'))) {
        assert.doesNotMatch(rich, /<\s*(?:at|person)\b/i);
        assert.ok(Buffer.byteLength(JSON.stringify(rich)) < 30_000);
        assert.deepEqual(readMessage('interactive', plain).mentions, []);
      }
    }),
    { numRuns: 300 },
  );
});
