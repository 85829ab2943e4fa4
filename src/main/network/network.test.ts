import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import { test } from 'node:test';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { needs } from '../../../test/programs.ts';
import { until } from '../../../test/until.ts';
import { redirectTo, startServer, startWeb } from '../../../test/web-servers.ts';
import { DEFAULT_SETTINGS } from '../settings/settings.ts';
import { Network } from './network.ts';

const PUBLIC = '1.2.3.4';

async function start(t, { env = {}, lookup = async () => ['127.0.0.1'], systemProxy, ...changed } = {}) {
  const logged = [];
  const lookups = [];
  const settings = { current: { ...DEFAULT_SETTINGS, ...changed } };
  const log = { info: (_message, fields) => logged.push(fields) };
  const network = new Network({ env, settings, log, systemProxy, lookup: (name) => lookup(name, lookups.push(name)) });
  t.after(() => network.close());
  const arrived = [];
  const site = await startServer(t, (request, response) => response.end(`page ${arrived.push(request.url)}`));
  const visit = async (url, grantedHosts = []) =>
    (await network.visit(new URL(url), { signal: t.signal, headers: {}, grantedHosts })).text();
  return { network, logged, lookups, site, arrived, visit, named: `news.test:${site.port}` };
}

/** Plays the router: whichever address a socket is told to dial is noted, and it reaches loopback instead. */
function routeToLoopback(t) {
  const dialled = [];
  const { connect } = net;
  t.mock.method(net, 'connect', (options) => {
    const lookup = (name, hints, done) =>
      options.lookup(name, hints, (error, answers) => {
        dialled.push(...answers.map(({ address }) => address));
        done(error, [{ address: '127.0.0.1', family: 4 }]);
      });
    return connect({ ...options, lookup });
  });
  return dialled;
}

test('a private address, or a name that leads to one, is reached only when granted with its port', async (t) => {
  const { visit, site, named, arrived } = await start(t);
  for (const host of [site.host, `localhost:${site.port}`, named]) {
    const refusal = { code: 'unauthorized', message: new RegExp(`granting the host ${host}`) };
    const before = arrived.length;
    await assert.rejects(visit(`http://${host}/`), refusal);
    await assert.rejects(visit(`http://${host}/`, [host.replace(/\d+$/, '80')]), refusal);
    assert.equal(arrived.length, before);
    assert.match(await visit(`http://${host}/`, [host]), /page/);
  }
});

test('a name that turns private is caught: each visit dials the very answer that it checked', async (t) => {
  const dialled = routeToLoopback(t);
  const { visit, named, arrived, lookups } = await start(t, { lookup: async (_, n) => [n > 1 ? '127.0.0.1' : PUBLIC] });
  assert.equal(await visit(`http://${named}/`), 'page 1');
  await assert.rejects(visit(`http://${named}/`), { code: 'unauthorized' });
  assert.deepEqual([dialled, lookups.length, arrived.length], [[PUBLIC], 2, 1]);
});

test('fake-IP mode works as a tunnel device and as a proxy', async (t) => {
  const lookup = async () => ['198.18.0.7', 'fdfe:dcba:9876::7'];
  const web = await startWeb(t, { 'http://news.test/': 'by proxy' });
  assert.equal(await (await start(t, { lookup, proxy: web.proxy.url })).visit('http://news.test/'), 'by proxy');
  const dialled = routeToLoopback(t);
  const { visit, named } = await start(t, { lookup });
  assert.deepEqual([await visit(`http://${named}/`), dialled], ['page 1', ['198.18.0.7']]);
});

test('behind a proxy, a name known to be private is refused, and a dead name server is no obstacle', async (t) => {
  const web = await startWeb(t, { 'http://news.test/': 'by proxy' });
  const proxy = web.proxy.url;
  await assert.rejects((await start(t, { proxy })).visit('http://news.test/'), { code: 'unauthorized' });
  assert.deepEqual(web.requests, []);
  for (const lookup of [web.options.lookup, () => new Promise(() => {})]) {
    assert.equal(await (await start(t, { proxy, lookup })).visit('http://news.test/'), 'by proxy');
  }
});

test('the setting comes before the environment, and that before the system; loopback bypasses all', async (t) => {
  const proxyFor = async (url, options) => (await start(t, options)).network.proxyFor(url);
  const system = { systemProxy: async () => 'http://system.test' };
  const env = { HTTPS_PROXY: 'secure.test:1', http_proxy: 'http://plain.test' };
  const all = { ...system, env, proxy: 'http://setting.test' };
  assert.equal(await proxyFor('https://a.test', all), 'http://setting.test');
  assert.equal(await proxyFor('https://a.test', { ...system, env }), 'http://secure.test:1');
  assert.equal(await proxyFor('http://a.test', { ...system, env }), 'http://plain.test');
  assert.equal(await proxyFor('https://a.test', system), 'http://system.test');
  assert.equal(await proxyFor('https://a.test', {}), null);
  for (const host of ['localhost', '127.0.0.2', '[::1]']) assert.equal(await proxyFor(`http://${host}`, all), null);
});

test('NO_PROXY takes domains, ports and ranges', async (t) => {
  const env = { ALL_PROXY: 'proxy.test', NO_PROXY: '.corp.test, one.test:8080,10.0.0.0/8,[fd00::1]' };
  const { network } = await start(t, { env });
  const exempt = ['corp.test', 'a.corp.test', 'one.test:8080', '10.1.2.3', '[fd00::1]'];
  for (const host of [...exempt, 'notcorp.test', 'one.test', '11.1.2.3']) {
    assert.equal((await network.proxyFor(`http://${host}`)) === null, exempt.includes(host), host);
  }
});

test("https is tunnelled, and the proxy's password reaches neither site nor log", needs('openssl'), async (t) => {
  const web = await startWeb(t, { 'https://news.test/*': 'secure' });
  const env = { HTTPS_PROXY: `http://me:p%40ss@${web.proxy.host}` };
  const { visit, network, logged } = await start(t, { env, lookup: web.options.lookup });
  const tunnelled = once(web.proxy.server, 'connect');
  assert.equal(await visit('https://news.test/a?b'), 'secure');
  assert.equal((await tunnelled)[0].headers['proxy-authorization'], `Basic ${btoa('me:p@ss')}`);
  assert.equal(web.requests[0].headers['proxy-authorization'], undefined);
  await (await network.fetchFor('Claude')('https://news.test/v1?words', { method: 'post', body: 'words' })).text();
  const where = { host: 'news.test', proxy: web.proxy.host };
  assert.deepEqual(logged, [
    { purpose: 'web_fetch', method: 'GET', url: 'https://news.test/a?b', ...where },
    { purpose: 'Claude', method: 'POST', ...where },
  ]);
});

test('a SOCKS5 proxy is given the password and the name', async (t) => {
  const asked = [];
  const socks = net.createServer(async (socket) => {
    await once(socket, 'data');
    socket.write(Buffer.from([5, 2]));
    asked.push((await once(socket, 'data')).toString());
    socket.write(Buffer.from([1, 0]));
    const [request] = await once(socket, 'data');
    asked.push(request.toString('latin1', 5, 5 + request[4]));
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    site.server.emit('connection', socket);
  });
  await once(socks.listen(0, '127.0.0.1'), 'listening');
  t.after(() => socks.close());
  const env = { all_proxy: `socks5h://me:p%40ss@127.0.0.1:${socks.address().port}` };
  const { visit, site, named } = await start(t, { env, lookup: async () => [] });
  assert.deepEqual([await visit(`http://${named}/`), asked], ['page 1', ['\x01\x02me\x04p@ss', 'news.test']]);
});

test('a proxy that cannot be used is an error, never a direct connection', async (t) => {
  const { visit, named, site, arrived } = await start(t, { env: { ALL_PROXY: 'socks4://me:secret@127.0.0.1:9' } });
  await assert.rejects(
    visit(`http://${named}/`, [named]),
    ({ message }) => /SOCKS5/.test(message) && !/secret/.test(message),
  );
  assert.deepEqual([arrived, site.sockets.size], [[], 0]);
});

test('offline, nothing is looked up or sent, and loopback still works', async (t) => {
  const { visit, network, named, site, lookups, logged } = await start(t, { offline: true });
  const fetch = network.fetchFor('Ollama');
  await assert.rejects(visit(`http://${named}/`, [named]), { code: 'offline' });
  await assert.rejects(fetch(`http://${named}/`), { code: 'offline', message: /news\.test.*Settings/ });
  assert.equal(await (await fetch(new Request(site.url, { method: 'POST', body: 'x' }))).text(), 'page 1');
  assert.deepEqual([lookups, logged], [[], []]);
});

for (const kind of ['fetchFor', 'plainFetchFor']) {
  test(`${kind} keeps to the offline switch and the proxy, is logged, and follows no redirect`, async (t) => {
    const offline = await start(t, { offline: true });
    await assert.rejects(offline.network[kind]('Claude')('http://api.test/'), { code: 'offline' });

    const web = await startWeb(t, { 'http://api.test/v1?a=b': redirectTo('http://other.test/', 307) });
    const { network, logged } = await start(t, { proxy: web.proxy.url });
    const response = await network[kind]('Claude')('http://api.test/v1?a=b', { headers: { 'x-api-key': 'dummy' } });
    assert.deepEqual([response.status, response.headers.get('location')], [307, 'http://other.test/']);
    assert.deepEqual([web.fetched(), logged.map(({ purpose }) => purpose)], [['http://api.test/v1?a=b'], ['Claude']]);
  });

  test(`${kind} can be stopped before it has connected, and in the middle of an answer`, async (t) => {
    const { network, lookups } = await start(t, { lookup: () => new Promise(() => {}) });
    const fetch = network[kind]('Claude');
    const reason = new Error('Stopped');
    const early = new AbortController();
    const connecting = fetch('http://api.test/', { signal: early.signal });
    await until(() => lookups.length > 0);
    early.abort(reason);
    await assert.rejects(connecting, reason);

    let hungUp = false;
    const site = await startServer(t, (_, response) => response.on('close', () => (hungUp = true)).write('half'));
    const late = new AbortController();
    const reading = (await fetch(site.url, { signal: late.signal })).text();
    late.abort(reason);
    await assert.rejects(reading);
    await until(() => hungUp);
  });

  test(`${kind} hangs up on an answer that is dropped, read or not`, async (t) => {
    const { network } = await start(t);
    let hungUp = 0;
    const site = await startServer(t, (_, response) => response.on('close', () => hungUp++).write('half'));
    const fetch = network[kind]('Claude');
    await (await fetch(site.url)).body.cancel();
    const reader = (await fetch(site.url)).body.getReader();
    await reader.read();
    await Promise.all([reader.read(), reader.cancel()]);
    await until(() => hungUp === 2);
  });

  test(`${kind} reads a compressed answer, and limits what it unpacks to`, async (t) => {
    const { network } = await start(t);
    const answers = {
      '/gzip': ['gzip', gzipSync('whole')],
      '/br': ['br', brotliCompressSync('whole')],
      '/large': ['gzip', gzipSync(Buffer.alloc(2 ** 21))],
    };
    const site = await startServer(t, ({ url }, response) =>
      response.writeHead(200, { 'content-encoding': answers[url][0] }).end(answers[url][1]),
    );
    const read = async (path) => (await network[kind]('Claude', 1)(new URL(path, site.url))).text();
    assert.deepEqual([await read('/gzip'), await read('/br')], ['whole', 'whole']);
    await assert.rejects(read('/large'), { code: 'too_large' });
  });

  test(`${kind} takes an answer with no body, and one that breaks before it is read`, async (t) => {
    const { network } = await start(t);
    const site = await startServer(t, ({ url }, response) =>
      url === '/none' ? response.writeHead(204).end() : response.write('half', () => response.destroy()),
    );
    const fetch = network[kind]('Claude');
    const broken = await fetch(new URL('/broken', site.url));
    assert.equal(await (await fetch(new URL('/none', site.url))).text(), '');
    await assert.rejects(broken.text());
  });
}
