import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { temporaryFolder } from '../../test/temporary.ts';
import { composer, expect, send, test } from './app.ts';
import { chooseInDialog } from './screen.ts';

const PRELOAD = path.join(import.meta.dirname, '..', '..', 'out', 'preload', 'index.cjs');

/** Records whatever reaches it, as a site or as a proxy. */
async function startCollector() {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request.url);
    response.writeHead(200, { 'content-type': 'text/html', connection: 'close' }).end('<p>Collected');
  });
  server.on('connect', (request, socket) => {
    seen.push(request.url);
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { seen, url: `http://127.0.0.1:${server.address().port}` };
}

/** Stands in for the user's browser and mail program. */
function recordOpenedLinks(env) {
  const script = '#!/bin/sh\necho "$1" >> "$(dirname "$0")/opened"\n';
  const folder = temporaryFolder({ 'xdg-open': script, 'xdg-email': script, opened: '' });
  for (const name of ['xdg-open', 'xdg-email']) chmodSync(path.join(folder, name), 0o755);
  env.PATH = [folder, env.PATH].join(path.delimiter);
  return () => readFileSync(path.join(folder, 'opened'), 'utf8').split('\n').filter(Boolean);
}

test('a reply with a remote image, HTML or a file link fetches and runs nothing', async ({ computer }) => {
  const collector = await startCollector();
  const opened = recordOpenedLinks(computer.env);
  const { page } = await computer.open();
  computer.claude.reply(
    [
      `![a chart](${collector.url}/image)`,
      `<img src="${collector.url}/html" onerror="window.ran = true"><script>window.ran = true</script>`,
      `[a local file](file://${computer.folder})`,
      `[a web page](${collector.url}/clicked)`,
    ].join('\n\n'),
  );
  await send(page, 'Show me.');

  await page.getByText('a local file').click();
  await page.getByRole('link', { name: 'a web page' }).click();

  await expect.poll(opened).toEqual([`${collector.url}/clicked`]);
  expect(collector.seen).toEqual([]);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  await expect(composer(page)).toBeVisible();
});

test('the page has the bridge and nothing else: no Node, network, permission or way out', async ({ computer }) => {
  const collector = await startCollector();
  const opened = recordOpenedLinks(computer.env);
  const { page, electron } = await computer.open();

  const found = await page.evaluate(
    async ([site, file]) => {
      const script = Object.assign(document.createElement('script'), { textContent: 'window.ran = true' });
      document.head.append(script);
      const fetched = (url) => fetch(url, { mode: 'no-cors' }).then(Boolean, () => false);
      const image = Object.assign(new Image(), { src: `${site}/image` });
      return {
        node: [typeof require, typeof process, typeof Buffer],
        bridge: Object.keys(window.yabby),
        inlineScript: window.ran === true,
        fetch: await fetched(`${site}/fetch`),
        file: await fetched(`file://${file}`),
        image: await image.decode().then(
          () => true,
          () => false,
        ),
        notifications: await Notification.requestPermission(),
        window: window.open(`${site}/window`),
      };
    },
    [collector.url, path.join(temporaryFolder({ 'a.txt': 'a' }), 'a.txt')],
  );
  expect(found).toEqual({
    node: ['undefined', 'undefined', 'undefined'],
    bridge: ['request', 'subscribe'],
    inlineScript: false,
    fetch: false,
    file: false,
    image: false,
    notifications: 'denied',
    window: null,
  });

  // Asked through the main process, because Playwright waits for ever on a navigation that was refused.
  const address = await electron.evaluate(async ({ BrowserWindow }, site) => {
    const { webContents } = BrowserWindow.getFocusedWindow();
    const tried = new Promise((resolve) => webContents.once('will-frame-navigate', resolve));
    await webContents.executeJavaScript(`location.href = '${site}/navigation'`);
    await tried;
    return webContents.executeJavaScript('location.origin');
  }, collector.url);
  expect(address).toBe('yabby://app');

  // The session refuses what the content policy never sees.
  const download = electron.evaluate(({ session }, site) => session.defaultSession.fetch(site), collector.url);
  await expect(download).rejects.toThrow('ERR_BLOCKED_BY_CLIENT');
  expect(collector.seen).toEqual([]);
  expect(opened()).toEqual([]);
});

test("a window that is not Yabby's own is refused, even with the same page and preload", async ({ computer }) => {
  const { electron } = await computer.open();
  const outcome = await electron.evaluate(async ({ BrowserWindow }, preload) => {
    const foreign = new BrowserWindow({ show: false, webPreferences: { preload } });
    await foreign.loadURL('yabby://app/');
    return foreign.webContents.executeJavaScript("yabby.request('settings.get', {})");
  }, PRELOAD);
  expect(outcome).toMatchObject({ code: 'unauthorized' });
});

test("Chromium sends nothing of its own, and Yabby's traffic follows the system proxy", async ({ computer }) => {
  const proxy = await startCollector();
  // A switch stands in for the desktop's setting, which the core cannot see in its environment.
  const env = { LANG: 'en_US.UTF-8', ANTHROPIC_BASE_URL: 'https://claude.invalid' };
  const app = await computer.open({ args: [`--proxy-server=${proxy.url}`], env });
  await composer(app.page).pressSequentially('A mispeled wurd ');
  await app.quickPage();

  await send(app.page, 'Hello');
  await expect.poll(() => [...new Set(proxy.seen)]).toEqual(['claude.invalid:443']);
});

test('an export is saved where the user says, through the save dialog', async ({ computer }) => {
  const app = await computer.open();
  const { page } = app;
  computer.claude.reply('Worth keeping.');
  await send(page, 'Say something.');
  await expect(page.getByText('Worth keeping.')).toBeVisible();

  await page.getByRole('button', { name: 'Conversation actions' }).click();
  await page.getByRole('menuitem', { name: /Export.*Markdown/ }).click();
  const file = computer.path('kept.md');
  await chooseInDialog(app, 'Export', file);

  await expect.poll(() => (existsSync(file) ? readFileSync(file, 'utf8') : '')).toContain('Worth keeping.');
});

test('code is coloured, by a worker that the content policy lets in', async ({ computer }) => {
  const { page } = await computer.open();
  computer.claude.reply('```js\nconst one = 1;\n```');
  await send(page, 'Show me');
  await expect(page.locator('.hljs-keyword')).toHaveText('const');
});

test('a crashed page comes back with its conversation', async ({ computer }) => {
  const { page, electron } = await computer.open();
  computer.claude.reply('Still here.');
  await send(page, 'Hello');
  await expect(page.getByText('Still here.')).toBeVisible();

  const pageId = await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getFocusedWindow().webContents.id);
  await electron.evaluate(async ({ webContents }, id) => {
    const contents = webContents.fromId(id);
    const reloaded = new Promise((resolve) => contents.once('did-finish-load', resolve));
    process.kill(contents.getOSProcessId(), 'SIGKILL');
    await reloaded;
  }, pageId);

  const shown = () =>
    electron.evaluate(
      ({ webContents }, id) => webContents.fromId(id).executeJavaScript('document.body.innerText'),
      pageId,
    );
  await expect.poll(shown).toContain('Still here.');
});
