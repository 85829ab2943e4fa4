// The user's side of the desktop: keys, windows, the tray and notifications, all seen from outside Yabby.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { expect } from 'playwright/test';

export const MAIN = 'Yabby';
export const QUICK = 'Yabby quick prompt';

export const xdotool = async (...args) => (await promisify(execFile)('xdotool', args.map(String))).stdout.trim();

/** xdotool fails when nothing matches. */
const look = (...args) => xdotool(...args).catch(() => '');

export const focusedWindow = () => look('getactivewindow', 'getwindowname');

export const findWindow = (title) => look('search', '--onlyvisible', '--name', `^${title}$`);

export const isOnScreen = async (title) => (await findWindow(title)) !== '';

export async function sizeOf(title) {
  const [, width, height] = /(\d+)x(\d+)$/.exec(await xdotool('getwindowgeometry', await findWindow(title)));
  return { width: Number(width), height: Number(height) };
}

/** The windows that the window manager lists, minimised ones included. */
export const taskBar = async () =>
  (await look('search', '--desktop', 0, '--name', `^${MAIN}$`)).split('\n').filter(Boolean);

/** Pastes a path into the system's file dialog, whose completion garbles fast typing, and clicks its last button. */
export async function chooseInDialog({ electron }, title, file) {
  await electron.evaluate(({ clipboard }, text) => clipboard.writeText(text), file);
  await expect.poll(focusedWindow).toBe(title);
  const dialog = await findWindow(title);
  await xdotool('key', 'ctrl+l', 'ctrl+a', 'ctrl+v');
  const { width, height } = await sizeOf(title);
  // A click may only close the list of completions.
  await expect(async () => {
    await look('mousemove', '--window', dialog, width - 40, height - 25, 'click', 1);
    expect(await isOnScreen(title)).toBe(false);
  }).toPass({ timeout: 15_000 });
}

export async function startPanel({ tray }) {
  // The system's own Python is the one that has the GLib bindings.
  const panel = spawn('/usr/bin/python3', [path.join(import.meta.dirname, 'panel.py'), ...(tray ? ['--tray'] : [])], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(panel, 'exit');
  const replies = createInterface(panel.stdout)[Symbol.asyncIterator]();
  async function ask(...request) {
    panel.stdin.write(`${JSON.stringify(request)}\n`);
    const { value } = await replies.next();
    const { result, error } = JSON.parse(value ?? '{ "error": "The panel ended. It needs python3-gi." }');
    if (error) throw new Error(error);
    return result;
  }
  await ask('notifications');
  return {
    notifications: () => ask('notifications'),
    clickNotification: (id) => ask('click', id),
    trayMenu: () => ask('tray'),
    chooseInTray: (label) => ask('choose', label),
    async close() {
      panel.kill();
      await exited;
    },
  };
}
