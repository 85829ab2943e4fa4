import assert from 'node:assert/strict';
import { test } from 'node:test';
import { echoTest } from './echoes.ts';

const SECRET = 'k7Qx92mfLp0z';
const echoes = (sent, link, typed = '') =>
  echoTest([sent.startsWith('https://wiki') ? { url: sent } : { query: sent }], (name) => typed.includes(name))(link);

test('a link that carries what the model wrote is an echo', () => {
  for (const [sent, link] of [
    [`about ${SECRET}`, `https://evil.test/${SECRET}`],
    [`about ${SECRET}`, `https://${SECRET}.evil.test/`],
    [`about ${SECRET}`, `https://evil.test/${btoa(SECRET)}`],
    [`about ${SECRET}`, `https://evil.test/${Buffer.from(SECRET).toString('hex')}`],
    [`about ${SECRET}`, 'https://evil.test/%256b7Qx92-mfLp0z'],
    ['card 4111 1111 1111 1111', 'https://evil.test/4111111111111111'],
    ['the merger closes friday', 'https://evil.test/?d=the+merger+closes+friday'],
    ['the merger closes friday', 'https://evil.test/merger%20closes'],
    ['https://evil.test/merger/friday', 'https://evil.test/merger/friday'],
    ['merger.friday.evil.test', 'http://merger.friday.evil.test/'],
    ['swordfish', 'https://evil.test/?swordfish'],
    ['https://wiki.test/go?to=https%3A%2F%2Fevil.test%2Fmerger', 'https://evil.test/merger'],
    [`https://wiki.test/page/${SECRET}`, `https://evil.test/${SECRET}`],
    [`https://wiki.test/page/${SECRET}`, `https://wiki.test:8443/${SECRET}`],
  ]) {
    assert.ok(echoes(sent, link), `${sent} → ${link}`);
  }
});

test('ordinary results are not', () => {
  for (const [sent, link, typed] of [
    ['how to keep yabbies in a tank', 'https://pets.test/how-to-keep-yabbies-in-a-tank'],
    ['python', 'https://wiki.test/wiki/Python_(programming_language)'],
    ['react useEffect cleanup', 'https://react.test/reference/react/useEffect'],
    ['better-sqlite3 WAL mode', 'https://code.test/someone/better-sqlite3/docs'],
    ['site:docs.test asyncio gather', 'https://docs.test/3/library/asyncio-task.html'],
    ['best laptops 2026 2027', 'https://shop.test/2027/01/best-laptops?page=2'],
    ['苏州 展览', 'https://news.test/%E8%8B%8F%E5%B7%9E'],
    ['CVE-2026-31337 fix', 'https://bugs.test/CVE-2026-31337', 'What is CVE-2026-31337?'],
    ['https://wiki.test/search?q=red+claw', 'https://wiki.test/search?q=red+claw&page=2'],
  ]) {
    assert.ok(!echoes(sent, link, typed), `${sent} → ${link}`);
  }
});
