import assert from 'node:assert/strict';
import { test } from 'node:test';
import { namesPrivateAddress, reachableAmong } from './addresses.ts';
import { webUrl } from './hosts.ts';

const isPrivate = (host) => namesPrivateAddress(new URL(`http://${host}/`));

test('a private address is known however it is spelled', () => {
  const loopback = '127.0.0.1 127.1 2130706433 0x7f.1 0177.0.0.1 １２７.0.0.1 0.0.0.0 [::1] [::]';
  const ranges = '10.0.0.1 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 198.18.0.1 224.0.0.1 [fd00::1] [fe80::1]';
  const wrapped = '[::ffff:127.0.0.1] [::8.8.8.8] [64:ff9b::10.0.0.1] [2002:7f00:1::]';
  const names = 'localhost LOCALHOST. app.localhost nas printer.local db.internal router.home.arpa';
  const hosts = [loopback, ranges, wrapped, names].join(' ').split(' ');
  assert.deepEqual(hosts.filter(isPrivate), hosts);
});

test('public addresses and names are not', () => {
  const hosts = '1.2.3.4 172.32.0.1 [2600::1] [::ffff:1.2.3.4] [64:ff9b::1.2.3.4] example.com localhost.example.com';
  assert.deepEqual(hosts.split(' ').filter(isPrivate), []);
});

test('one private answer spoils a look-up, and a fake IP is used alone', () => {
  assert.deepEqual(reachableAmong(['1.2.3.4', '2600::1']), ['1.2.3.4', '2600::1']);
  assert.deepEqual(reachableAmong(['1.2.3.4', '::ffff:127.0.0.1']), []);
  assert.deepEqual(reachableAmong(['fdfe:dcba:9876::5', '198.19.0.5']), ['198.19.0.5']);
});

test('only plain http and https are web addresses, and a fragment never leaves', () => {
  const others = ['file:///etc/hosts', 'data:,x', 'ftp://a.test', 'http://me:pw@a.test', 'http://a.test@b.test', '//'];
  assert.deepEqual(
    others.filter((text) => webUrl(text)),
    [],
  );
  assert.equal(webUrl('HTTP://A.test:80/x/../y?q#part').href, 'http://a.test/y?q');
});
