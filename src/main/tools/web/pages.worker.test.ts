import assert from 'node:assert/strict';
import { test } from 'node:test';
import iconv from 'iconv-lite';
import { readPage } from './pages.worker.ts';

const read = (body, { type = 'text/html', charset } = {}) =>
  readPage({ url: 'https://a.test/docs/page', type, charset, bytes: Buffer.from(body) });
const textOf = async (...given) => (await read(...given)).text;
const PROSE = '<p>The yabby is a crayfish of inland waters, where it digs burrows, and waits out each drought.</p>';

test('an article comes without its furniture, and every link on the page is known', async () => {
  const { text, links } = await read(`<!doctype html><title>Yabbies</title><script>track()</script>
    <nav><a href="/shop">Shop</a></nav><article><h2>Habits</h2>${PROSE.repeat(8)}
    <p>Read <a href="more#top">more</a> of it.</p></article><footer>Cookies</footer>`);
  assert.match(text, /^# Yabbies\n\n## Habits\n\nThe yabby.*\[more\]\(https:\/\/a\.test\/docs\/more\) of it\.$/s);
  assert.doesNotMatch(text, /Shop|Cookies|track/);
  assert.deepEqual(links, ['https://a.test/shop', 'https://a.test/docs/more']);
});

test('lists, tables and code keep their shape, and only web links stay links', async () => {
  const text =
    await textOf(`<base href="https://b.test/x/"><ul><li><a href="y">snake_case</a><li><a href="javascript:go()">Go</a></ul>
    <table><tr><th>Kind<th>Size<tr><td>a|b<td>3</table><img src="/p.png" alt="A claw"><p hidden>Unseen</p>
    <pre><code class="language-js">if (a &lt; b)\n  go();</code></pre>`);
  const blocks = ['-   [snake_case](https://b.test/x/y)\n-   Go', '| Kind | Size |\n| --- | --- |\n| a\\|b | 3 |'];
  assert.equal(text, [...blocks, '(image: A claw)', '```js\nif (a < b)\n  go();\n```'].join('\n\n'));
});

test('the encoding comes from the mark, the header, the page or the bytes', async () => {
  const chinese = '周五去苏州看展览，我们在火车站见面，然后一起去博物馆。';
  assert.equal(await textOf(iconv.encode(chinese, 'utf-16le', { addBOM: true }), { charset: 'gbk' }), chinese);
  assert.equal(await textOf(iconv.encode(chinese, 'gbk'), { charset: 'gb2312' }), chinese);
  assert.equal(await textOf(iconv.encode('<meta charset="Shift_JIS">ザリガニ', 'shift_jis')), 'ザリガニ');
  assert.equal(await textOf(iconv.encode(chinese.repeat(5), 'gbk')), chinese.repeat(5));
  assert.equal(await textOf(iconv.encode('“café” €', 'cp1252'), { charset: 'iso-8859-1' }), '“café” €');
  assert.equal(await textOf(chinese, { charset: 'no-such' }), chinese);
});

test('text and JSON are left as they are, and a file with no type is told by its content', async () => {
  const json = '{"tag":"<b>","next":"https://a.test/2"}';
  assert.deepEqual(await read(json, { type: 'application/json' }), { text: json, links: ['https://a.test/2'] });
  assert.equal(await textOf('<!DOCTYPE html><h1>Hi</h1>', { type: '' }), '# Hi');
  await assert.rejects(read('PK\x03\x04\0\0', { type: 'application/octet-stream' }), /binary file/);
});

test('a page of too many tags is cut, and says so', async () => {
  const text = await textOf(`<p>First</p>${'<!---->'.repeat(100_000)}<p>Last</p>`);
  assert.equal(text, 'First\n\n[The rest is left out: the page has over 100,000 tags.]');
});

test('endless nesting is refused by name', async () => {
  await assert.rejects(read('<div>'.repeat(5000)), /nested more than 512 deep/);
});
