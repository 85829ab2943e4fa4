import assert from 'node:assert/strict';
import { test } from 'node:test';
import { urlsIn, urlsTypedIn } from './written-urls.ts';

test('a URL is found whole in the ways that people write one', () => {
  for (const [text, url] of [
    ['See https://a.test/x.', 'https://a.test/x'],
    ['(see https://a.test/wiki/Yabby_(crayfish))', 'https://a.test/wiki/Yabby_(crayfish)'],
    ['[https://a.test](https://b.test/y)', 'https://b.test/y'],
    ['<https://a.test/x?a=1&b=2#part>', 'https://a.test/x?a=1&b=2'],
    ['看看https://a.test/x这个，好吗', 'https://a.test/x'],
    ['https://a.test/苏州。', 'https://a.test/%E8%8B%8F%E5%B7%9E'],
    ['open a.test/docs, please', 'https://a.test/docs'],
    ['on localhost:3000', 'http://localhost:3000/'],
  ]) {
    assert.ok(urlsTypedIn(text, 10).includes(url), text);
  }
});

test('nothing wider than what was written is found', () => {
  assert.deepEqual(urlsTypedIn('https://a.test/x?to=b.test', 10), ['https://a.test/x?to=b.test']);
  assert.deepEqual(urlsTypedIn('me@a.test /home/a.test file:///a.test https://me:pw@a.test', 10), []);
  assert.deepEqual(urlsIn('a.test https://b.test https://c.test', 1), ['https://b.test/']);
});
