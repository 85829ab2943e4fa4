import assert from 'node:assert/strict';
import { test } from 'node:test';
import { firstProxy } from './system-proxy.ts';

test("the first of the system's choices is the proxy", () => {
  assert.equal(firstProxy('PROXY proxy.example:8080;DIRECT'), 'http://proxy.example:8080');
  assert.equal(firstProxy('HTTPS [::1]:443; PROXY other.example:80'), 'https://[::1]:443');
  assert.equal(firstProxy('SOCKS5 127.0.0.1:1080'), 'socks5://127.0.0.1:1080');
});

test('only DIRECT goes round the proxy', () => {
  assert.equal(firstProxy('DIRECT'), null);
  assert.equal(firstProxy('DIRECT; PROXY proxy.example:8080'), null);
  assert.equal(firstProxy('QUIC proxy.example:443'), 'quic://proxy.example:443');
});
