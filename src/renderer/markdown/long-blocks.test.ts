import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import ReactMarkdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { splitLong } from './long-blocks.ts';

const BEFORE = ['', '# Title\n', 'A sentence:\n', '**Bold**\n', '> quoted\n', '<div>\n'];
const KINDS = [
  {
    heads: [
      '| a | b |\n|---|--:|\n',
      'a | b\n:-- | --\n',
      '| a \\| b |\n|---|---|\n',
      '| a |\n---\n',
      'a | b\n- | -\n',
    ],
    usual: ['| 1 | `x` |\n', '| one |\n', 'word | *more*\n', '12 | 3 | 4\n'],
  },
  { heads: ['- a\n', '- [ ] a\n'], usual: ['- b\n', '- c\n  more\n', '- d\n  - inner\n', '- e\n\n'] },
  { heads: ['1. a\n', '7. a\n'], usual: ['2. b\n', '10. c\n    ```\n    - code\n    ```\n', '3. d\n\n   more\n'] },
];
const ODD = [
  '',
  '',
  '# Title\n',
  '- - -\n',
  '* other\n',
  '2) other\n',
  ' - shifted\n',
  'lazy\n',
  '> q\n',
  '\n one\n',
  '-\n',
];

const html = (text) => renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, text));
/** A piece has its own body, and knows only whether its own items are set apart, which the styles do not show. */
const looks = (markup) => markup.replaceAll(/<\/?(p|tbody)>|\n| class="contains-task-list"| start="1"/g, '');

function together({ before, head, start, pieces }) {
  const inside = pieces.map((piece) => html(head + piece).replace(/^(.*<\/thead>|<[^>]*>)|<\/\w+>$/g, '')).join('');
  if (head) return html(before) + html(head).replace('</table>', () => `${inside}</table>`);
  return html(before) + (start === undefined ? `<ul>${inside}</ul>` : `<ol start="${start}">${inside}</ol>`);
}

test('a table or a list reads the same in pieces as whole, or is not cut', async () => {
  const some = (choices) => fc.array(fc.constantFrom(...choices), { maxLength: 14, size: 'max' });
  const blocks = KINDS.map(({ heads, usual }) =>
    fc.tuple(fc.constantFrom(...BEFORE), fc.constantFrom(...heads), some(usual), fc.constantFrom(...ODD), some(usual)),
  );
  let cut = 0;
  await fc.assert(
    fc.property(fc.oneof(...blocks), (parts) => {
      const text = parts.flat().join('');
      const long = splitLong(text);
      if (!long) return;
      if (long.pieces.length > 1) cut++;
      assert.equal(looks(together(long)), looks(html(text)));
    }),
    { numRuns: 400 },
  );
  assert.ok(cut > 5, `${cut} were cut`);
});

test('another row leaves all but the last piece as it was', () => {
  const table = (rows) => splitLong(`Files:\n| a | b |\n|---|---|\n${'| 1 | 2 |\n'.repeat(rows)}`);
  assert.equal(table(95).pieces.length, 10);
  assert.deepEqual(table(96).pieces.slice(0, -1), table(95).pieces.slice(0, -1));
});
