import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import ReactMarkdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { settledLength, splitBlocks } from './blocks.ts';

const PIECES = [
  'Some *text*.',
  '# Title',
  '- one\n- two',
  '1. first\n\n   more of it\n\n2. second',
  '- with code\n\n  ```js\n  a\n\n  b\n  ```',
  '> quoted\n>\n> twice',
  '| a | b |\n|---|---|\n| 1 | 2 |',
  '```js\nlet a;\n\n# not a title\n```',
  '````md\n```\ninner\n```\n````',
  '~~~\n[x]: not a definition\n~~~',
  '```inline``` code',
  'A [link][x].',
  '[x]: https://example.com',
  '## Sources\n[1]: <https://example.org> "One"\n[X]: https://example.net',
  'See [1] and [^note].\n[1]: https://example.com/not-a-definition',
  '[^note]: A footnote.',
  '---',
];

const html = (text) =>
  renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, text)).replaceAll('>\n<', '><');
const source = (block) => (block.kind === 'code' ? `~~~~~${block.language}\n${block.text}\n~~~~~` : block.text);

test('blocks read the same apart as together', async () => {
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }), (pieces) => {
      const text = pieces.join('\n\n');
      assert.equal(splitBlocks(text).map(source).map(html).join(''), html(text));
    }),
  );
});

test('paragraphs and code are blocks of their own, and a fence that is still open says so', () => {
  assert.deepEqual(splitBlocks('One\n\nTwo\n```sh\nls'), [
    { kind: 'prose', text: 'One\n' },
    { kind: 'prose', text: 'Two' },
    { kind: 'code', text: 'ls', language: 'sh', isOpen: true },
  ]);
});

test('a list of sources at the end changes only the blocks that cite it', () => {
  const [plain, citing] = splitBlocks('Plain\n\nSee [1].\n\n[1]: https://example.com');
  assert.equal(plain.text, 'Plain\n');
  assert.match(html(citing.text), /href="https:\/\/example.com"/);
});

test('a source that is indented, or spread over two lines, is still linked', () => {
  for (const source of ['  [1]: https://example.com', '[1]:\n  https://example.com', '[1]:https://example.com']) {
    const [citing] = splitBlocks(`See [1].\n\nSources\n\n${source}\n`);
    assert.match(html(citing.text), /See <a href="https:\/\/example.com"/, source);
  }
});

test('a quotation that streams in is parsed a few times over, not once for each line', () => {
  const row = '> a line of a long quotation\n';
  const lengths = new Set(Array.from({ length: 3000 }, (_, rows) => settledLength(row.repeat(rows + 1))));
  const parsed = [...lengths].reduce((sum, length) => sum + length);
  assert.ok(parsed < 10 * 3000 * row.length, `${parsed} characters`);
  assert.ok(Math.max(...lengths) > 0.85 * 3000 * row.length);
});
