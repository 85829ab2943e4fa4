import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { processesOf } from '../../test/sandbox.ts';
import { temporaryFolder, writeFiles } from '../../test/temporary.ts';
import { freePort, serverOn } from '../../test/terminals.ts';
import { button, calls, expect, lastResult, send, test, willNeedApproval } from './app.ts';

/** Has the model call one tool, and returns what it was told. */
async function useTool({ claude }, { page }, name, input) {
  const closing = `That was request ${claude.requests.length}.`;
  claude.reply(calls(name, input), closing);
  await send(page, `Use ${name}.`);
  await expect(page.getByText(closing)).toBeVisible();
  await expect(button(page, 'Stop')).toBeHidden();
  return lastResult(claude);
}

test('a request runs a command, one approval is given and one refused, and after a restart it is all there to undo', async ({
  computer,
}) => {
  const { claude } = computer;
  writeFiles(computer.folder, { 'notes.txt': 'first\n', 'old.txt': 'old' });
  const [allowed, denied] = [1, 2].map(() => path.join(temporaryFolder(), 'outside.txt'));
  const first = await computer.open();
  claude.reply(
    calls('shell', { command: 'echo second >> notes.txt; rm old.txt' }),
    calls('write_file', { path: allowed, content: 'allowed' }),
    calls('write_file', { path: denied, content: 'denied' }),
    'All that I may do is done.',
  );
  await send(first.page, 'Bring my notes up to date.');

  const approval = first.page.getByRole('region', { name: 'Approval' });
  await expect(approval).toContainText(path.dirname(allowed));
  await expect(first.page.getByRole('region', { name: 'Steps' })).toContainText('rm old.txt');
  expect(readFileSync(computer.path('notes.txt'), 'utf8')).toBe('first\nsecond\n');
  expect(existsSync(allowed)).toBe(false);
  await button(approval, 'Allow once').click();
  await expect(approval).toContainText(path.dirname(denied));
  await button(approval, 'Deny').click();
  await expect(button(first.page, 'Undo')).toBeVisible();
  expect([allowed, denied, computer.path('old.txt')].map(existsSync)).toEqual([true, false, false]);
  await first.quit();

  const { page } = await computer.launch();
  await page.getByRole('link', { name: /Bring my notes up to date/ }).click();
  await expect(page.getByText('All that I may do is done.')).toBeVisible();
  await button(page, 'Undo').click();
  await expect(button(page, 'Redo')).toBeVisible();
  expect(readFileSync(computer.path('notes.txt'), 'utf8')).toBe('first\n');
  expect([allowed, computer.path('old.txt')].map(existsSync)).toEqual([false, true]);
  expect(claude.refused).toEqual([]);
});

test('an approval that waits at quit is there after a restart, and its run goes on', async ({ computer }) => {
  const first = await computer.open();
  willNeedApproval(computer.claude, 'Read after all.');
  await send(first.page, 'Read that file.');
  await expect(button(first.page, 'Allow once')).toBeVisible();
  await first.quit();

  const { page } = await computer.launch();
  await expect.poll(computer.panel.trayMenu).toContain('1 approval waiting');
  await page.getByRole('link', { name: /Read that file/ }).click();
  await button(page, 'Allow once').click();
  await expect(page.getByText('Read after all.')).toBeVisible();
  expect(lastResult(computer.claude)).toContain('from outside');
});

test("a command is confined, and inherits none of Chromium's open files and sockets", async ({ computer }) => {
  const secret = path.join(temporaryFolder({ 'secret.txt': 'private words' }), 'secret.txt');
  const app = await computer.open();
  const command = `cat ${secret}; echo "display=[$DISPLAY]"; echo descriptors=[$(ls /proc/self/fd)]`;
  const result = await useTool(computer, app, 'shell', { command });
  expect(result).not.toContain('private words');
  expect(result).toContain('display=[]');
  // The fourth is the folder that `ls` is reading.
  expect(result).toContain('descriptors=[0 1 2 3]');
});

test('a file named .asar, which Electron would take for a folder, is read and restored', async ({ computer }) => {
  // With so much beside it, the folder is saved on another thread, where Electron has the same habit.
  writeFiles(computer.folder, { 'app.asar': 'plain words', 'a-film.bin': randomBytes(32 * 2 ** 20) });
  const app = await computer.open();
  expect(await useTool(computer, app, 'read_file', { path: 'app.asar' })).toContain('plain words');
  await useTool(computer, app, 'shell', { command: 'rm app.asar' });
  expect(readdirSync(computer.folder)).toEqual(['a-film.bin']);
  await app.call('changes.undo');
  expect(readFileSync(computer.path('app.asar'), 'utf8')).toBe('plain words');
});

test('what runs on other threads and in bundled programs works under Electron', async ({ computer }) => {
  const site = createServer((_request, response) =>
    response.writeHead(200, { 'content-type': 'text/html', connection: 'close' }).end('<p>Crayfish <b>moult</b></p>'),
  );
  await once(site.listen(0, '127.0.0.1').unref(), 'listening');
  const host = `127.0.0.1:${site.address().port}`;
  writeFiles(computer.folder, { 'pond.txt': 'a needle' });
  const app = await computer.open();
  await app.call('grants.add', { rule: { kind: 'host', host } });

  expect(await useTool(computer, app, 'web_fetch', { url: `http://${host}/` })).toContain('Crayfish **moult**');
  expect(await useTool(computer, app, 'search_files', { pattern: 'needle' })).toContain('pond.txt:1');
  writeFiles(computer.folder, { 'catch.csv': 'pond,crayfish\nnorth,1200\nsouth,34' });
  const query = { paths: ['catch.csv'], query: 'SELECT sum(crayfish) FROM catch' };
  expect(await useTool(computer, app, 'sql_query', query)).toContain('1234');
  const sheets = [{ name: 'Catch', columns: [{ header: 'Crayfish', formula: '=6*7' }], rows: [[]] }];
  await useTool(computer, app, 'write_xlsx', { path: 'catch.xlsx', sheets });
  await useTool(computer, app, 'edit_xlsx', { path: 'catch.xlsx', cells: { B2: { formula: '=A2*100' } } });
  expect(await useTool(computer, app, 'read_file', { path: 'catch.xlsx' })).toContain('4200');
  await app.call('tools.create', { name: 'count' });
  expect(await useTool(computer, app, 'count', { path: 'pond.txt' })).toMatch(/words\W+2/);
  expect(await app.call('sessions.list', { query: 'search_files' })).toHaveLength(1);
  expect(existsSync((await app.call('backups.create')).path)).toBe(true);
});

test("a terminal and the browser work under Electron, and the browser opens the terminal's server", async ({
  computer,
}) => {
  writeFiles(computer.folder, { 'index.html': '<!doctype html><script>document.write("Drawn " + 6 * 7)</script>' });
  const app = await computer.open();
  const port = await freePort();
  const command = `echo descriptors=[$(ls /proc/self/fd)]; ${serverOn(port)}`;
  computer.claude.reply(calls('terminal', { action: 'start', command, port, until: 'listening' }), 'It serves.');
  await send(app.page, 'Serve it.');
  await button(app.page, 'Allow once').click();
  await expect(app.page.getByText('It serves.')).toBeVisible();
  await expect(app.page.getByRole('region', { name: 'Terminal' })).toContainText(/descriptors=\[0 1 2 3\]\s*listening/);
  expect(await useTool(computer, app, 'browser', { action: 'open', url: `localhost:${port}` })).toContain('Drawn 42');
  app.electron.process().kill('SIGKILL');
  await expect.poll(() => processesOf(computer.env.HOME)).toEqual([]);
});

test("started with a bare PATH, a command finds the login shell's tools", async ({ computer }) => {
  const home = computer.env.HOME;
  writeFiles(home, {
    '.bash_profile': 'export PATH="$HOME/tools/bin:$PATH"',
    'tools/bin/greet': '#!/bin/sh\necho "hello from home"',
  });
  chmodSync(path.join(home, 'tools/bin/greet'), 0o755);
  const app = await computer.open({ env: { PATH: '/usr/bin:/bin', SHELL: '/bin/bash' } });
  expect(await useTool(computer, app, 'shell', { command: 'greet' })).toContain('hello from home');
});

const ENDINGS = {
  quitting: (app) => app.quit(),
  'a kill': (app) => app.electron.process().kill('SIGKILL'),
};

for (const [ending, end] of Object.entries(ENDINGS)) {
  test(`${ending} ends a command's whole tree, and the command is not run again`, async ({ computer }) => {
    const processes = () => processesOf(computer.env.HOME);
    const app = await computer.open();
    const tree = `sleep 91 & (setsid sleep 92 >/dev/null 2>&1 &); (trap '' TERM HUP INT; exec sleep 93) & wait`;
    computer.claude.reply(calls('shell', { command: `echo ran >> count; ${tree}` }), 'It was cut short.');
    await send(app.page, 'Take your time.');
    await expect.poll(processes).toEqual(expect.arrayContaining(['sleep 91', 'sleep 92', 'sleep 93']));

    await end(app);
    await expect.poll(processes).toEqual([]);

    const { page } = await computer.launch();
    await page.getByRole('link', { name: /Take your time/ }).click();
    await expect(page.getByRole('img', { name: 'Interrupted' })).toBeVisible();
    await expect(button(page, 'Stop')).toBeHidden();
    expect(readFileSync(computer.path('count'), 'utf8')).toBe('ran\n');
  });
}
