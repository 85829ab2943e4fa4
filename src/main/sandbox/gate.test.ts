import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import path from 'node:path';
import { describe, test } from 'node:test';
import { needs, needsSandbox } from '../../../test/programs.ts';
import { openSandbox } from '../../../test/sandbox.ts';
import { startServer, startWeb } from '../../../test/web-servers.ts';
import { Gate } from './gate.ts';

const reaching = (hosts, privateHosts = []) => ({ network: { hosts, privateHosts } });

/** A private server that counts who connects. */
const startCollector = (t) => startServer(t, (request, response) => request.pipe(response.writeHead(200)));

async function behindProxy(t, options = {}) {
  const web = await startWeb(t, { 'http://news.test/': 'plain', 'https://news.test/': 'secure' });
  const box = openSandbox(t, { proxyFor: async () => web.proxy.url, lookup: web.options.lookup, ...options });
  return { web, ...box };
}

describe("a command's network", { skip: needsSandbox().skip || needs('curl', 'openssl').skip }, () => {
  test('with no hosts nothing leaves, not even a look-up; with them it arrives, and is logged', async (t) => {
    const { web, run, logged } = await behindProxy(t);
    const command = 'curl -sk http://news.test/ https://news.test/';
    assert.deepEqual((await run(command)).refusals, [{ host: 'news.test', why: 'unlisted' }]);
    assert.ok(!web.saw('news.test'));
    assert.deepEqual(logged, []);

    assert.equal((await run(command, reaching(['news.test']))).output, 'plainsecure');
    assert.deepEqual(
      logged.map(({ purpose, host, proxy }) => [purpose, host, proxy]),
      [['shell', 'news.test', web.proxy.host]],
    );
  });

  test('a listed host opens no other, no subdomain, and with a port no other port', async (t) => {
    const { web, run } = await behindProxy(t);
    const command = 'curl -s http://other.test http://canary.news.test http://shop.test:81';
    const { refusals } = await run(command, reaching(['news.test', 'shop.test:80']));
    assert.deepEqual(
      refusals.map(({ host }) => host),
      ['other.test', 'canary.news.test', 'shop.test:81'],
    );
    assert.deepEqual([web.requests, web.lookups], [[], []]);
  });

  test('hosts opened for one command are shut to another that runs beside it, and to the next', async (t) => {
    const { web, run } = await behindProxy(t);
    const first = run('curl -s http://news.test/; until [ -e over ]; do sleep 0.02; done', reaching(['news.test']));
    const beside = await run('curl -s http://news.test/; touch over');
    await first;
    const next = await run('curl -s http://news.test/');
    assert.deepEqual([beside.refusals.length, next.refusals.length, web.requests.length], [1, 1, 1]);
  });

  test('a private server is reached only when granted by name, and never around the gate', async (t) => {
    const server = await startCollector(t);
    const { run } = openSandbox(t);
    const command = `curl -s -d hello ${server.url}`;
    assert.deepEqual((await run(command, reaching([server.host]))).refusals, [{ host: server.host, why: 'private' }]);
    assert.equal((await run(command, reaching([], [server.host]))).exitCode, 7);
    assert.equal((await run(`${command} --noproxy '*'`, reaching([server.host], [server.host]))).exitCode, 7);
    assert.equal((await run(command, { network: null })).exitCode, 7);
    assert.equal(server.sockets.size, 0);
    assert.equal((await run(command, reaching([server.host], [server.host]))).output, 'hello');
  });

  test('a public name that leads to a private address is refused, unless it is granted', async (t) => {
    const server = await startCollector(t);
    const { run } = openSandbox(t, { lookup: async () => ['127.0.0.1'] });
    const host = `inside.test:${server.port}`;
    const command = `curl -s -d a http://${host}; curl -s -d b --proxytunnel http://${host}`;
    assert.deepEqual((await run(command, reaching(['inside.test']))).refusals, [{ host, why: 'private' }]);
    assert.equal(server.sockets.size, 0);
    assert.equal((await run(command, reaching(['inside.test'], [host]))).output, 'ab');
  });

  test('a proxy in fake-IP mode is given the name', async (t) => {
    const { web, run } = await behindProxy(t);
    web.addresses['news.test'] = ['198.18.0.7', 'fdfe:dcba:9876::7'];
    assert.equal((await run('curl -sk https://news.test/', reaching(['news.test']))).output, 'secure');
    assert.deepEqual(web.tunnels, ['news.test:443']);
  });

  test('a SOCKS proxy is given the name and its password', async (t) => {
    const server = await startCollector(t);
    const heard = [];
    const socks = createServer(async (client) => {
      for (const answer of [
        [5, 2],
        [1, 0],
        [5, 0, 0, 1, 0, 0, 0, 0, 0, 0],
      ]) {
        heard.push((await once(client, 'data'))[0].toString('latin1'));
        client.write(Buffer.from(answer));
      }
      client.on('error', () => client.destroy());
      client.pipe(connect(server.port, '127.0.0.1')).pipe(client);
    });
    await once(socks.listen(0, '127.0.0.1'), 'listening');
    t.after(() => socks.close());
    const { run } = openSandbox(t, { proxyFor: async () => `socks5h://me:p%40ss@127.0.0.1:${socks.address().port}` });
    assert.equal((await run('curl -s -d hello http://news.test:8080', reaching(['news.test']))).output, 'hello');
    assert.deepEqual(heard.slice(1), ['\x01\x02me\x04p@ss', '\x05\x01\x00\x03\x09news.test\x1f\x90']);
  });

  test("the proxy's password reaches the proxy, and neither the command nor the log", async (t) => {
    const web = await startWeb(t, { 'http://news.test/': 'plain' });
    const proxy = `http://me:canary@${web.proxy.host}`;
    const { run, logged } = openSandbox(t, { env: { HTTP_PROXY: proxy }, proxyFor: async () => proxy });
    const { output } = await run('env; curl -si http://news.test/', reaching(['news.test']));
    assert.equal(web.requests[0].headers['proxy-authorization'], `Basic ${btoa('me:canary')}`);
    assert.doesNotMatch(output + JSON.stringify(logged), /canary/);
  });

  test('offline, approved hosts are shut too', async (t) => {
    const { web, run } = await behindProxy(t, { isOffline: () => true });
    const { refusals } = await run('curl -s http://news.test/', reaching(['news.test']));
    assert.deepEqual(refusals, [{ host: 'news.test', why: 'offline' }]);
    assert.ok(!web.saw('news.test'));
  });

  test('a name that does not exist is an error that the command can read', async (t) => {
    const { output } = await openSandbox(t).run('curl -s http://typo.test/', reaching(['typo.test']));
    assert.match(output, /ENOTFOUND typo.test/);
  });

  test("a Unix socket in a granted folder is out of reach, but the command's own test server works", async (t) => {
    const { run, folder } = openSandbox(t);
    let connections = 0;
    const server = createServer((client) => client.end(`${++connections}`));
    await once(server.listen(path.join(folder, 's')), 'listening');
    t.after(() => server.close());
    assert.notEqual((await run('socat -u UNIX-CONNECT:s -')).exitCode, 0);
    assert.equal(connections, 0);

    const own = `const s = http.createServer((_, r) => r.end('own')).listen(0, async () => {
      console.log(await (await fetch('http://localhost:' + s.address().port)).text()); process.exit() })`;
    assert.equal((await run(`node -e "${own}"`)).output, 'own\n');
  });

  test('100 downloads at once, and one of 50 MB, arrive whole', async (t) => {
    const server = await startServer(t, (request, response) => response.end(Buffer.alloc(+request.url.slice(1), 'x')));
    const command = `curl -sZ --parallel-max 100 '${server.url}/[1001-1100]' 2>/dev/null | wc -c; curl -sp ${server.url}/50000000 | wc -c`;
    const { output } = await openSandbox(t).run(command, reaching([server.host], [server.host]));
    assert.equal(output, '105050\n50000000\n');
  });
});

test('narrowing a gate cuts the tunnels that no longer fit, and only those', async (t) => {
  const [kept, dropped] = [await startCollector(t), await startCollector(t)];
  const gate = new Gate({ networkLog: { info() {} }, isOffline: () => false, proxyFor: async () => null });
  t.after(() => gate.close());
  const opening = (...servers) => ({ hosts: servers.map(({ host }) => host), privateHosts: [kept.host, dropped.host] });
  gate.opening = opening(kept, dropped);
  const { port, token } = await gate.listenOnLoopback();
  async function tunnelTo({ host }) {
    const client = connect(port, '127.0.0.1');
    client.write(`CONNECT ${host} HTTP/1.1\r\nProxy-Authorization: Basic ${btoa(`a:${token}`)}\r\n\r\n`);
    assert.match(String(await once(client, 'data')), /200/);
    return client;
  }
  const [open, cut] = [await tunnelTo(kept), await tunnelTo(dropped)];
  gate.narrow(opening(kept));
  await once(cut, 'close');
  open.write('GET / HTTP/1.1\r\nHost: a\r\n\r\n');
  assert.match(String(await once(open, 'data')), /200 OK/);
});
