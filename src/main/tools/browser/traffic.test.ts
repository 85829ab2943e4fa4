import assert from 'node:assert/strict';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { chmodSync, existsSync } from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { startBrowsing } from '../../../../test/browsing.ts';
import { needs } from '../../../../test/programs.ts';
import { allow } from '../../../../test/shell.ts';
import { temporaryFolder } from '../../../../test/temporary.ts';
import { until } from '../../../../test/until.ts';
import { redirectTo, startServer } from '../../../../test/web-servers.ts';

const HOME = 'http://site.test/';

/** A page that tries each way to reach `host`, and says so once all have had their answer. */
const reaching = (host, udpPort) => `<body><script type="module">
  const url = 'http://${host}/';
  const ended = (target) => new Promise((done) => { target.onload = target.onerror = target.onmessage = done; });
  const inside = (tag, src) => ended(document.body.appendChild(Object.assign(document.createElement(tag), { src })));
  const worker = new Blob(['fetch("' + url + 'worker").finally(() => postMessage(1))']);
  const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${udpPort}' }] });
  peer.createDataChannel('');
  await peer.setLocalDescription();
  navigator.sendBeacon(url + 'beacon');
  const popUp = open(url + 'pop-up');
  await Promise.allSettled([
    fetch(url + 'fetch'), fetch('/hop?' + url + 'redirect'), inside('img', url + 'image'), inside('iframe', url + 'frame'),
    ended(new WebSocket('ws://${host}/socket')), ended(new Worker(URL.createObjectURL(worker))),
    new Promise((done) => { peer.onicecandidate = done; setTimeout(done, 500); }),
  ]);
  popUp.close();
  fetch('/tried');
</script>`;

describe('what a page loads', { ...needs('chromium', 'openssl'), concurrency: 2 }, () => {
  test('reaches the public web through the proxy and the log, and no private address, granted or not', async (t) => {
    const heard = [];
    const server = await startServer(t, (_request, response) => response.end('Private'));
    server.server.on('connection', () => heard.push('connection'));
    const udp = createSocket('udp4', () => heard.push('datagram'));
    await once(udp.bind(0, '127.0.0.1'), 'listening');
    t.after(() => udp.close());
    const yabby = await startBrowsing(t, {
      [`${HOME}hop`]: (url) => redirectTo(url.search.slice(1)),
      'http://cdn.test/*': '',
    });
    const { web } = yabby;
    web.addresses['inner.test'] = ['127.0.0.1'];
    await yabby.call('grants.add', { rule: { kind: 'host', host: server.host } });
    async function tryAll(host) {
      web.pages[HOME] = reaching(host, udp.address().port);
      web.requests.length = 0;
      const { output } = await yabby.browser('open', { url: HOME, answer: allow });
      await until(() => web.saw('/tried'));
      return output + (await yabby.browser('read')).output;
    }

    await tryAll('cdn.test');
    for (const way of ['fetch', 'redirect', 'image', 'frame', 'worker', 'beacon', 'pop-up']) {
      await until(() => web.fetched().includes(`http://cdn.test/${way}`));
    }
    assert.deepEqual(web.tunnels, ['cdn.test:80']);
    const { lines } = await yabby.call('logs.list', { area: 'network' });
    assert.match(JSON.stringify(lines), /"purpose":"browser","host":"cdn.test"/);

    for (const host of [server.host, `localhost:${server.port}`, `inner.test:${server.port}`]) {
      assert.match(await tryAll(host), new RegExp(`Blocked as private: ${host}`));
      assert.deepEqual([heard, web.fetched().filter((url) => !url.startsWith(HOME))], [[], []]);
    }
    assert.match((await yabby.browser('open', { url: server.url, answer: allow })).output, /Private/);
  });

  test('opens no file, no page of the browser and no other program, and nothing while offline', async (t) => {
    const opener = '#!/bin/sh\n: > "$HOME/opened"';
    const programs = temporaryFolder({ 'xdg-open': opener, 'xdg-email': opener, 'secret.txt': 'hush' });
    for (const name of ['xdg-open', 'xdg-email']) chmodSync(path.join(programs, name), 0o755);
    const targets = [
      `file://${programs}/secret.txt`,
      'chrome://version',
      'view-source:http://site.test/',
      'mailto:a@site.test',
    ];
    const buttons = targets.map((url, at) => `<button onclick="location = '${url}'">Go ${at}</button>`).join('');
    const pages = {
      [HOME]: buttons,
      [`${HOME}framed`]: `<iframe src="${targets[0]}"></iframe>`,
      [`${HOME}hop`]: redirectTo(targets[0]),
    };
    const yabby = await startBrowsing(t, pages, { env: { PATH: `${programs}:/usr/bin:/bin` } });
    assert.match((await yabby.browser('open', { url: 'https://site.test/' })).output, /ERR_CERT_AUTHORITY_INVALID/);
    const said = [(await yabby.browser('open', { url: HOME, answer: allow })).output];
    for (const [at, url] of targets.entries()) {
      assert.match((await yabby.browser('open', { url })).output, /Give an http or https URL/);
      said.push((await yabby.browser('click', { ref: yabby.ref(`Go ${at}`) })).output);
    }
    said.push((await yabby.browser('open', { url: `${HOME}framed`, answer: allow })).output);
    said.push((await yabby.browser('open', { url: `${HOME}hop`, answer: allow })).output);
    assert.doesNotMatch(said.join(), /hush|Command Line|onclick/);
    assert.ok(!existsSync(path.join(yabby.env.HOME, 'opened')));

    await yabby.call('settings.update', { offline: true });
    assert.match((await yabby.browser('read')).output, /No page is open/);
    assert.match((await yabby.browser('open', { url: HOME, answer: allow })).output, /Yabby is offline/);
  });
});
