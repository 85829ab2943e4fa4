import { button, composer, expect, send, test, willNeedApproval } from './app.ts';
import { focusedWindow, isOnScreen, MAIN, QUICK, taskBar, xdotool } from './screen.ts';

async function closeWindow() {
  await xdotool('key', 'alt+F4');
  await expect.poll(() => isOnScreen(MAIN)).toBe(false);
}

test('closing the window leaves Yabby at work in the tray, which can stop it, reopen it and quit', async ({
  computer,
}) => {
  const { claude, panel } = computer;
  const app = await computer.open();
  claude.reply({ text: 'Working on it', hang: true });
  await send(app.page, 'Take all day.');
  await expect(app.page.getByText('Working on it')).toBeVisible();
  await closeWindow();
  expect(await taskBar()).toEqual([]);

  await expect.poll(panel.trayMenu).toContain('Working in 1 conversation');
  await panel.chooseInTray('Stop Everything');
  await expect.poll(() => claude.active).toBe(0);
  await expect.poll(panel.trayMenu).toContain('Nothing needs you');

  await panel.chooseInTray('Quick Prompt');
  await expect.poll(focusedWindow).toBe(QUICK);
  await panel.chooseInTray('New Conversation');
  await expect.poll(focusedWindow).toBe(MAIN);
  await expect(app.page.getByText('Working on it')).toBeHidden();
  await expect(composer(app.page)).toBeFocused();

  await panel.chooseInTray('Quit Yabby');
  expect(await app.exited).toBe(0);
});

test('an approval that waits unseen raises a notification, which opens it and goes with it', async ({ computer }) => {
  const { claude, panel } = computer;
  const app = await computer.open();
  await closeWindow();
  willNeedApproval(claude);
  await app.call('chat.send', { sessionKey: 'elsewhere', message: 'Read that file.' });

  await expect.poll(panel.notifications).toHaveLength(1);
  const [approval] = await app.call('approvals.list');
  const [notification] = await panel.notifications();
  expect(notification).toMatchObject({ title: approval.title, open: true });
  await expect.poll(panel.trayMenu).toContain('1 approval waiting');
  await app.call('approvals.resolve', { id: approval.id, decision: 'deny' });
  await expect.poll(() => app.call('runs.list')).toMatchObject([{ state: 'incomplete' }]);
  await expect.poll(panel.notifications).toMatchObject([{ open: false }]);

  willNeedApproval(claude, 'Read at last.');
  await app.call('chat.send', { sessionKey: 'another', message: 'Read this one.' });
  await expect.poll(panel.notifications).toMatchObject([{ open: false }, { body: 'Yabby needs your approval.' }]);
  await panel.clickNotification(2);
  await expect.poll(focusedWindow).toBe(MAIN);
  await button(app.page, 'Allow once').click();
  await expect(app.page.getByText('Read at last.')).toBeVisible();
});

test('a failure is announced only to a user who is elsewhere', async ({ computer }) => {
  const { claude, panel } = computer;
  const app = await computer.open();
  claude.respond(() => ({ status: 401 }));
  const { runId } = await app.call('chat.send', { sessionKey: 'seen', message: 'Watched' });
  await expect.poll(() => app.call('runs.get', { id: runId })).toMatchObject({ state: 'failed' });

  await closeWindow();
  await app.call('chat.send', { sessionKey: 'unseen', message: 'Unwatched' });
  await expect.poll(panel.notifications).toMatchObject([{ title: 'Unwatched', body: 'Yabby could not finish.' }]);
});

test.describe('on a desktop with no tray', () => {
  test.use({ tray: false });

  test('closing leaves the window on the task bar, or quits if the user prefers', async ({ computer }) => {
    const app = await computer.open();
    await closeWindow();
    const [window] = await taskBar();
    await xdotool('windowactivate', window);
    await expect.poll(focusedWindow).toBe(MAIN);

    await app.call('settings.update', { closeToTray: false });
    await xdotool('key', 'alt+F4');
    expect(await app.exited).toBe(0);
  });
});
