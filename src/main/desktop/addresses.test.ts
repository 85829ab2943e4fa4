import assert from 'node:assert/strict';
import { test } from 'node:test';
import { externalLink, isOwnBlob, isOwnPage } from './addresses.ts';

test('web and mail links may open outside', () => {
  for (const link of ['https://example.com/a?b=c#d', 'http://example.com/', 'mailto:a@example.com?Subject=Hi&body=x']) {
    assert.equal(externalLink(link), link);
  }
});

test('no other link may', () => {
  const links = [
    'file:///etc/hosts',
    'FILE:///etc/hosts',
    ' javascript:alert(1)',
    'data:text/html,hi',
    'smb://example.com/share',
    'ms-settings:display',
    'yabby://app/index.html',
    'mailto:a@example.com?attach=/etc/hosts',
    '/usr/bin/true',
    '',
    `https://example.com/${'a'.repeat(10_000)}`,
  ];
  for (const link of links) assert.equal(externalLink(link), null, link);
});

test('a link is handed over in its parsed form', () => {
  assert.equal(externalLink(' HTTPS://example.com/a b"c'), 'https://example.com/a%20b%22c');
});

test("an address that only resembles the app's is not its own", () => {
  assert.ok(isOwnPage('yabby://app/#/quick'));
  assert.ok(isOwnBlob('blob:yabby://app/1234'));
  for (const url of ['yabby://app.example.com/', 'yabby://app@example.com/', 'https://app/', 'about:blank']) {
    assert.ok(!isOwnPage(url) && !isOwnBlob(`blob:${url}`), url);
  }
});
