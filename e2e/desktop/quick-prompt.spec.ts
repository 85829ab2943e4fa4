import { temporaryFolder } from '../../test/temporary.ts';
import { button, composer, expect, lastResult, test, willNeedApproval } from './app.ts';
import { findWindow, focusedWindow, isOnScreen, MAIN, QUICK, sizeOf, xdotool } from './screen.ts';

const quickHeight = async () => (await sizeOf(QUICK)).height;

async function focus(title) {
  await xdotool('windowactivate', await findWindow(title));
  await expect.poll(focusedWindow).toBe(title);
}

test('the hotkey opens the quick prompt, which takes typing, grows, hides on Esc and hands over', async ({
  computer,
}) => {
  const app = await computer.open();
  const quick = await app.pressHotkey();
  await expect(composer(quick)).toBeFocused();
  const emptyHeight = await quickHeight();

  computer.claude.reply('One\n\nTwo\n\nThree\n\nFour');
  await xdotool('type', 'Count to four\n');
  await expect(quick.getByText('Four', { exact: true })).toBeVisible();
  expect(JSON.stringify(computer.claude.requests[0].messages)).toContain('Count to four');
  await expect.poll(quickHeight).toBeGreaterThan(emptyHeight);

  await xdotool('key', 'Escape');
  await expect.poll(() => isOnScreen(QUICK)).toBe(false);

  await app.pressHotkey();
  await xdotool('key', 'ctrl+Return');
  await expect.poll(focusedWindow).toBe(MAIN);
  await expect(app.page.getByText('Four', { exact: true })).toBeVisible();
  await expect.poll(() => isOnScreen(QUICK)).toBe(false);
});

test('the quick prompt stays while it shows an approval, and otherwise goes when it loses the focus', async ({
  computer,
}) => {
  const app = await computer.open();
  const quick = await app.pressHotkey();
  await expect(composer(quick)).toBeFocused();
  willNeedApproval(computer.claude, 'I read it.');
  await xdotool('type', 'Read that file\n');
  const allow = button(quick, 'Allow once');
  await expect(allow).toBeInViewport();

  await focus(MAIN);
  await focus(QUICK);
  await allow.click();
  await expect(quick.getByText('I read it.')).toBeVisible();
  expect(lastResult(computer.claude)).toContain('from outside');
  await expect.poll(() => app.call('runs.list')).toMatchObject([{ state: 'completed' }]);

  await focus(MAIN);
  await expect.poll(() => isOnScreen(QUICK)).toBe(false);
  expect(await computer.panel.notifications()).toEqual([]);
});

test('a hotkey that is taken or invalid is reported with other ways in, and a new one works at once', async ({
  computer,
}) => {
  // An app on another data folder is a separate program, and it got the key first.
  const other = await computer.open({ env: { YABBY_HOME: temporaryFolder() } });
  await xdotool('key', 'alt+F4');
  await expect.poll(() => isOnScreen(MAIN)).toBe(false);
  const app = await computer.open();
  const problem = async ({ call }) => (await call('status.get')).hotkey.problem;
  expect(await problem(other)).toBeNull();
  await expect(app.page.getByText(/is taken by another program.*tray.*yabby --quick/).first()).toBeVisible();

  await app.call('settings.update', { hotkey: 'Control+Nonsense' });
  expect(await problem(app)).toContain('"Control+Nonsense" is not a key combination');

  await app.call('settings.update', { hotkey: 'Control+C' });
  expect(await problem(app)).toContain('Control+C edits text in every other program');

  await app.call('settings.update', { hotkey: 'Control+Alt+Y' });
  expect(await problem(app)).toBeNull();
  await expect(composer(await app.pressHotkey('ctrl+alt+y'))).toBeFocused();
});

test('on Wayland, where a hotkey can fail unseen, the other ways in are offered', async ({ computer }) => {
  const { page } = await computer.open({ env: { XDG_SESSION_TYPE: 'wayland' }, args: ['--ozone-platform=x11'] });
  await expect(page.getByText(/On Wayland.*tray.*yabby --quick/)).toBeVisible();
});
