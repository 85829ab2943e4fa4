import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { call } from '../../src/contract/call.ts';
import { connectToOwner } from '../../src/main/gateway/owner.ts';
import { expect, test } from './app.ts';
import { findWindow, focusedWindow, isOnScreen, MAIN, QUICK, xdotool } from './screen.ts';

const REFUSAL = 'Yabby cannot start';

/** Starts the app, dismisses the dialog that it must show, and returns what it said on stderr. */
async function refusalOf(computer) {
  const app = computer.startApp();
  await expect.poll(focusedWindow).toBe(REFUSAL);
  expect(await isOnScreen(MAIN)).toBe(false);
  await xdotool('key', 'Return');
  expect(await app.exited).toBe(1);
  return app.stderr;
}

test('a second launch shows the window, and --quick toggles the quick prompt', async ({ computer }) => {
  await computer.open();
  await xdotool('key', 'alt+F4');
  await expect.poll(() => isOnScreen(MAIN)).toBe(false);

  expect(await computer.startApp().exited).toBe(0);
  await expect.poll(focusedWindow).toBe(MAIN);

  expect(await computer.startApp('--quick').exited).toBe(0);
  await expect.poll(focusedWindow).toBe(QUICK);
  expect(await computer.startCommand('--quick').exited).toBe(0);
  await expect.poll(() => isOnScreen(QUICK)).toBe(false);
});

test('`yabby` opens the app and ends, and the app stays until it is quit', async ({ computer }) => {
  const command = computer.startCommand();
  const isRunning = await computer.adopt(MAIN);
  expect(await command.exited).toBe(0);
  expect(isRunning()).toBe(true);
  await xdotool('key', 'ctrl+q');
  await expect.poll(isRunning).toBe(false);
});

test('`yabby start` passes its options to the app, and ending it ends the app', async ({ computer }) => {
  const model = 'claude/claude-haiku-5-5';
  const start = computer.startCommand('start', '--quick', '--folder', '.', '--model', model);
  const isRunning = await computer.adopt(QUICK);
  expect(await isOnScreen(MAIN)).toBe(false);
  const owner = await connectToOwner(computer.env.YABBY_HOME);
  expect(await call(owner, 'status.get', {})).toMatchObject({ host: 'desktop', model, workingFolder: computer.folder });
  owner.close();

  start.child.kill();
  await start.exited;
  await expect.poll(isRunning).toBe(false);
});

test('a command talks to the running app, whose window shows the result', async ({ computer }) => {
  const { page } = await computer.open();
  computer.claude.reply('Answered by the app.');
  const command = computer.startCommand('ask', 'Asked in a terminal');
  await expect.poll(() => command.stdout).toContain('Answered by the app.');
  expect(await command.exited).toBe(0);
  await expect(page.getByText('Asked in a terminal').first()).toBeVisible();
});

test('the app waits for a short command that holds the data folder', async ({ computer }) => {
  computer.claude.reply({ text: 'Slow answer.', delayMs: 3000 });
  const command = computer.startCommand('ask', 'Take your time');
  await expect.poll(() => computer.claude.requests.length).toBe(1);
  const app = await computer.launch();
  expect(await app.call('status.get')).toMatchObject({ host: 'desktop' });
  expect(command.stdout).toContain('Slow answer.');
});

test('the app says so when `yabby serve` has the data folder', async ({ computer }) => {
  const server = computer.startCommand('serve', '--port', '0');
  await expect.poll(() => server.stdout + server.stderr).toContain('http://');
  expect(await refusalOf(computer)).toContain(`\`yabby serve\` is using the data folder ${computer.env.YABBY_HOME}`);
});

test('a damaged database is named and left as it is', async ({ computer }) => {
  const database = path.join(computer.env.YABBY_HOME, 'yabby.db');
  const damage = 'not a database'.repeat(1000);
  writeFileSync(database, damage);
  expect(await refusalOf(computer)).toContain(`The database ${database} is damaged.`);
  expect(readFileSync(database, 'utf8')).toBe(damage);
});

test('the gateway is off until it is switched on, and follows its settings', async ({ computer }) => {
  const other = createServer().listen(0, '127.0.0.1');
  await once(other, 'listening');
  const { port } = other.address();
  const answers = () =>
    fetch(`http://127.0.0.1:${port}/health`).then(
      ({ ok }) => ok,
      () => false,
    );
  const app = await computer.open();
  const state = async () => (await app.call('status.get')).gateway;
  await app.call('settings.update', { gatewayPort: port });
  expect(await state()).toBeNull();

  await app.call('settings.update', { gateway: true });
  await expect.poll(state).toMatchObject({ url: null, problem: expect.stringContaining(`Port ${port} is taken`) });

  await app.call('settings.update', { gateway: false });
  await once(other.close(), 'close');
  expect(await answers()).toBe(false);
  await app.call('settings.update', { gateway: true });
  await expect.poll(answers).toBe(true);

  await app.call('settings.update', { gateway: false });
  await expect.poll(answers).toBe(false);
  expect(await state()).toBeNull();
});

test('the window comes back where it was, in its theme, and never off the screen', async ({ computer }) => {
  const boundsOf = ({ electron }) =>
    electron.evaluate(({ BrowserWindow }) => BrowserWindow.getFocusedWindow().getBounds());
  const first = await computer.open();
  await first.call('settings.update', { theme: 'dark' });
  await xdotool('windowsize', '--sync', await findWindow(MAIN), 900, 600);
  await expect.poll(() => boundsOf(first)).toMatchObject({ width: 900, height: 600 });
  await first.quit();

  const file = path.join(computer.env.YABBY_HOME, 'desktop', 'window.json');
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), x: 5000 }));
  const second = await computer.launch();
  await second.inFront();
  const bounds = await boundsOf(second);
  expect(bounds).toMatchObject({ width: 900, height: 600 });
  expect(bounds.x).toBeLessThan(await second.page.evaluate(() => screen.width - 850));
  expect(await second.page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches)).toBe(true);
});

test('an error that nothing catches goes to the log, and halts neither the app nor its quitting', async ({
  computer,
}) => {
  const app = await computer.open();
  await app.electron.evaluate(() => {
    setTimeout(() => {
      throw new Error('Nobody expected this');
    });
  });
  await expect.poll(async () => JSON.stringify(await app.call('logs.list'))).toContain('Nobody expected this');
  await app.quit();
});
