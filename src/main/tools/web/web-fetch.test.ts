import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { countTokens } from 'gpt-tokenizer';
import iconv from 'iconv-lite';
import { until } from '../../../../test/until.ts';
import { hurry, redirectTo, startServer, startWeb } from '../../../../test/web-servers.ts';
import { startYabby } from '../../../../test/yabby.ts';

const NEWS = 'http://news.test/';

async function start(t, pages) {
  const web = await startWeb(t, pages);
  const yabby = await startYabby(t, { ...web.options, files: { 'links.txt': 'http://news.test/from-file' } });
  let conversations = 0;
  const fetch = (url, more, params) => yabby.use('web_fetch', { url, ...more }, params);
  return { web, yabby, fetch, fetchClean: (url) => fetch(url, {}, { sessionKey: `clean-${conversations++}` }) };
}

test('a page comes as Markdown in its own encoding, labels the conversation, and is logged', async (t) => {
  const body = gzipSync(iconv.encode('<h1>苏州</h1><a href="story">看展</a>', 'gbk'));
  const headers = { 'content-type': 'text/html; charset=GBK', 'content-encoding': 'gzip' };
  const { yabby, fetch } = await start(t, { [NEWS]: redirectTo('/today/'), [`${NEWS}today/`]: { headers, body } });
  const { output, approvals } = await fetch(NEWS);
  assert.deepEqual([output, approvals], [`[Redirected to ${NEWS}today/]\n\n# 苏州\n\n[看展](${NEWS}today/story)`, []]);
  assert.equal((await yabby.call('sessions.get', { key: 'main' })).session.untrustedSource, `the page ${NEWS}today/`);
  const { lines } = await yabby.call('logs.list', { area: 'network' });
  assert.deepEqual(lines.map(({ fields }) => fields.url).sort(), [NEWS, `${NEWS}today/`]);
});

test('a meta refresh is followed as a redirect is, unless the page is meant to be read', async (t) => {
  let visits = 0;
  const own = await startServer(t, (_request, response) => response.end(`visit ${++visits}`));
  const refresh = (content) => `<META HTTP-EQUIV="Refresh" CONTENT="${content}">`;
  const pages = {
    moved: [refresh("0; URL='today?a=1&amp;b=2'"), /^\[Redirected to .*today\?a=1&b=2\]\n\nNews$/],
    private: [refresh(`0;url=${own.url}`), /private address/],
    reloads: [`${refresh('5; url=reloads')}Here`, /^Here$/],
    later: [`${refresh('900; url=today')}Here`, /^Here$/],
    scripted: [`<noscript>${refresh('0; url=today')}</noscript>Here`, /^Here$/],
  };
  const served = Object.entries(pages).map(([name, [html]]) => [NEWS + name, html]);
  const { fetchClean } = await start(t, { ...Object.fromEntries(served), [`${NEWS}*`]: 'News' });
  for (const [name, [, expected]] of Object.entries(pages))
    assert.match((await fetchClean(NEWS + name)).output, expected);
  assert.equal(visits, 0);
});

test('a long page is read in parts that join exactly, from one request and with no prompt', async (t) => {
  const body = '🦞'.repeat(20_001) + ' a line of words\n'.repeat(4000);
  const { web, fetch } = await start(t, { [NEWS]: { headers: { 'content-type': 'text/plain' }, body } });
  const parts = [];
  for (let offset = 0; offset >= 0; ) {
    const [, part, next] = /^(.*?)(?:\n\n\[The page has .*offset (\d+)\.\])?$/s.exec(
      (await fetch(NEWS, { offset })).output,
    );
    parts.push(part);
    offset = Number(next ?? -1);
  }
  assert.ok(parts.length > 2 && parts.join('') === body);
  assert.match((await fetch(NEWS, { offset: 1e6 })).output, /only 108,002 characters/);
  assert.deepEqual(web.fetched(), [NEWS]);
});

test('what cannot be fetched is named with its cause', async (t) => {
  const { fetchClean, web } = await start(t, {
    [`${NEWS}bomb`]: { headers: { 'content-encoding': 'gzip' }, body: gzipSync(Buffer.alloc(11 * 2 ** 20)) },
    [`${NEWS}film`]: { headers: { 'content-type': 'video/mp4' } },
    [`${NEWS}loop`]: redirectTo('loop'),
    [`${NEWS}file`]: redirectTo('file:///nothing'),
    [`${NEWS}cut`]: (_url, response) => void response.write('<p>', () => response.destroy()),
    [`${NEWS}slow`]: (_url, response) => void response.write('<p>'),
  });
  const causes = { gone: /404 Not Found/, bomb: /larger than 10 MiB/, film: /video\/mp4/, loop: /more than 10 times/ };
  for (const [path, cause] of Object.entries({ ...causes, file: /plain http/, cut: /broke off/, slow: /30 seconds/ })) {
    if (path === 'slow') hurry(t, 30_000);
    const { state, output } = await fetchClean(NEWS + path);
    assert.match(`${state} ${output}`, new RegExp(`^failed .*${cause.source}`));
  }
  web.requests.length = 0;
  for (const url of ['file:///nothing', './notes.txt', 'http://me:pw@news.test/', NEWS + 'x'.repeat(8000)]) {
    assert.match((await fetchClean(url)).output, /Give an http or https URL|at most 8,000/);
  }
  assert.deepEqual(web.requests, []);
});

test('Stop hangs up', async (t) => {
  const open = new Set();
  const hang = (_url, response) => void open.add(response.on('close', () => open.delete(response)));
  const { yabby, fetch } = await start(t, { [NEWS]: hang });
  const fetching = fetch(NEWS);
  await until(() => open.size === 1);
  await yabby.call('chat.abort', { sessionKey: 'main' });
  assert.equal((await fetching).state, 'stopped');
  await until(() => open.size === 0);
});

test('a private server is denied, directly, by name and by redirect, until the owner grants it', async (t) => {
  let visits = 0;
  const own = await startServer(t, (_request, response) => response.end(`visit ${++visits}`));
  const { web, yabby, fetchClean } = await start(t, { [NEWS]: redirectTo(own.url) });
  web.addresses['inside.test'] = ['127.0.0.1'];
  for (const url of [own.url, NEWS, `http://inside.test:${own.port}/`]) {
    const { output, approvals } = await fetchClean(url);
    assert.match(output, /private address.*Settings/);
    assert.deepEqual([approvals, visits], [[], 0]);
  }
  assert.deepEqual(web.fetched(), [NEWS]);
  await yabby.call('grants.add', { rule: { kind: 'host', host: own.host } });
  assert.equal((await fetchClean(own.url)).output, 'visit 1');
});

test('after untrusted content, only what the owner typed or a page linked is fetched unasked', async (t) => {
  const { yabby, web, fetch } = await start(t, { [`${NEWS}*`]: '<a href="/linked?page=2">Next</a>' });
  await yabby.use('read_file', { path: 'links.txt' });
  await yabby.ask(`Look at ${NEWS}typed, please.`);
  await yabby.ask('Another conversation has http://news.test/elsewhere', { sessionKey: 'other' });
  for (const path of ['linked?page=2', 'from-file', 'elsewhere', 'typed?x', 'typed/', 'Typed']) {
    const { state, approvals } = await fetch(NEWS + path);
    assert.deepEqual([state, approvals[0].preview], ['denied', { kind: 'url', url: NEWS + path }]);
  }
  assert.deepEqual([web.lookups, web.requests], [[], []]);
  assert.deepEqual((await fetch(`${NEWS}typed#secret`)).approvals, []);
  await yabby.restart();
  assert.deepEqual((await fetch(`${NEWS}linked?page=2`)).approvals, []);
  assert.deepEqual(web.fetched(), [`${NEWS}typed`, `${NEWS}linked?page=2`]);
});

test('the two web tools cost the prompt at most 190 tokens', async (t) => {
  const { yabby } = await start(t);
  await yabby.ask('hi');
  const tools = yabby.claude.requests[0].tools.filter(({ name }) => name.startsWith('web_'));
  const tokens = countTokens(JSON.stringify(tools));
  t.diagnostic(`${tokens} tokens`);
  assert.ok(tools.length === 2 && tokens <= 190);
});
