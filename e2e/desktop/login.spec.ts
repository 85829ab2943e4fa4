import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { connectToOwner } from '../../src/main/gateway/owner.ts';
import { temporaryFolder } from '../../test/temporary.ts';
import { until } from '../../test/until.ts';
import { expect, test } from './app.ts';
import { isOnScreen, MAIN } from './screen.ts';

/** Starts an entry as GNOME does. */
const LAUNCH = 'import sys; from gi.repository import Gio; Gio.DesktopAppInfo.new_from_filename(sys.argv[1]).launch()';

test('Start at login brings the app up in the tray, on the same data folder', async ({ computer }) => {
  const data = path.join(temporaryFolder(), 'my "data" $HOME 100%f \\ 资料');
  const app = await computer.open({ env: { YABBY_HOME: data } });
  await app.page.getByRole('link', { name: 'Settings' }).click();
  const toggle = app.page.getByRole('switch', { name: 'Start at login' });
  await toggle.click();
  await expect(toggle).toBeChecked();
  const autostart = path.join(computer.env.HOME, '.config', 'autostart');
  const entry = path.join(autostart, readdirSync(autostart)[0]);

  appendFileSync(entry, 'X-GNOME-Autostart-enabled=false\n');
  expect(await app.call('desktop.startAtLogin')).toBe(false);
  await toggle.click();
  await expect.poll(() => existsSync(entry)).toBe(false);
  await toggle.click();
  await expect(toggle).toBeChecked();
  await app.quit();

  execFileSync('/usr/bin/python3', ['-c', LAUNCH, entry], { env: computer.env, stdio: 'ignore' });
  const owner = await until(() => connectToOwner(data), 60_000);
  await expect.poll(computer.panel.trayMenu).toContain('Nothing needs you');
  expect(await isOnScreen(MAIN)).toBe(false);
  await computer.panel.chooseInTray('New Conversation');
  await computer.adopt(MAIN);
  owner.close();
});
