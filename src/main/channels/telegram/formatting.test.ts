import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { checkText } from '../../../../test/telegram/rules.ts';
import { messagesOf } from './formatting.ts';

const textOf = (markdown) =>
  messagesOf(markdown)
    .map(({ text }) => text)
    .join('');
const marked = ({ text, entities }) =>
  entities.map(({ type, offset, length }) => `${type} ${text.slice(offset, offset + length)}`);

test('Markdown becomes text and entities', () => {
  const [message] = messagesOf(
    '# 😀 Plan\n\n1. **Buy `milk`**\n   - [x] [shop](https://a.example/)\n\n```sh\nls *_a\n```',
  );
  assert.equal(message.text, '😀 Plan\n\n1. Buy milk\n    • ☑ shop\n\nls *_a');
  assert.deepEqual(marked(message), ['bold 😀 Plan', 'bold Buy ', 'code milk', 'text_link shop', 'pre ls *_a']);
});

test('a link mentions nobody and opens no program', () => {
  const [message] = messagesOf('[you](tg://user?id=1) [file](file:///etc/passwd)');
  assert.deepEqual(message, { text: 'you (tg://user?id=1) file (file:///etc/passwd)', entities: [] });
});

test('a table is lined up where it fits a phone, and is otherwise a list', () => {
  assert.equal(textOf('| Item | Sum |\n|-|-|\n| Tea | 3 |'), 'Item  Sum\nTea   3');
  const long = 'word '.repeat(10).trim();
  assert.equal(
    textOf(`| Item | Note |\n|-|-|\n| Tea | ${long} |\n| Jam | none |`),
    `Item: Tea\nNote: ${long}\n\nItem: Jam\nNote: none`,
  );
});

test('code stays code across a cut, and no message has more entities than Telegram keeps', () => {
  const code = messagesOf(`\`\`\`\n${'let a = 1;\n'.repeat(500)}\`\`\``);
  assert.deepEqual(
    code.map(marked),
    code.map(({ text }) => [`pre ${text}`]),
  );
  assert.equal(code.length, 2);
  assert.deepEqual(
    messagesOf('**a** '.repeat(150)).map(({ entities }) => entities.length),
    [100, 50],
  );
});

test('any Markdown makes messages that Telegram takes, and loses no word', async () => {
  const marks = [
    '*',
    '**',
    '_',
    '`',
    '~~',
    '\n',
    '\n\n',
    ' ',
    '<',
    '>',
    '# ',
    '- ',
    '😀',
    '[',
    '](https://a.example/) ',
    '\\',
  ];
  const part = fc.constantFrom(...marks, ' 词 ', ' 词 ', '😀'.repeat(1500), '***词*** '.repeat(40));
  const count = (text) => text.split('词').length;
  const property = fc.property(fc.array(part, { maxLength: 30, size: 'max' }), (parts) => {
    // What follows the opening of a fence is its language.
    const markdown = parts.join('').replace(/```+|~~~+/g, '\n$&\n');
    for (const message of messagesOf(markdown)) checkText(message);
    assert.equal(count(textOf(markdown)), count(markdown));
  });
  await fc.assert(property, { numRuns: 60 });
});
