import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { DUMMY_KEY } from '../../test/environment.ts';
import { button, expect, send, test } from './app.ts';
import { chooseInDialog } from './screen.ts';

const filesHolding = (text, folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(path.join(entry.parentPath, entry.name)).includes(text))
    .map(({ name }) => name);

async function enterKey(page, key) {
  await page.getByLabel('Claude API key').fill(key);
  await button(page, 'Test and save').click();
}

test.beforeEach(({ computer }) => {
  delete computer.env.ANTHROPIC_API_KEY;
});

test('set-up keeps the key in the keyring and nowhere else, and it works after a restart', async ({ computer }) => {
  const first = await computer.launch();
  const { page } = first;
  await enterKey(page, DUMMY_KEY);
  await expect(page.getByText('The key is in the system keychain.')).toBeVisible();

  await button(page, 'Continue').click();
  await button(page, 'Add a folder').click();
  await chooseInDialog(first, 'Choose a folder', computer.folder);
  await expect(page.getByText(path.basename(computer.folder))).toBeVisible();
  await button(page, 'Continue').click();
  await button(page, 'Continue').click();
  await button(page, 'Start with my own task').click();
  await expect(button(page, `Folder: ${path.basename(computer.folder)}`)).toBeVisible();
  await first.quit();
  expect([computer.env.YABBY_HOME, computer.env.HOME].flatMap((each) => filesHolding(DUMMY_KEY, each))).toEqual([]);

  const second = await computer.launch();
  computer.claude.reply('The key works.');
  await send(second.page, 'Hello');
  await expect(second.page.getByText('The key works.')).toBeVisible();
});

test('with no keychain the app says so, and stores no key unasked', async ({ computer }) => {
  const app = await computer.launch({ env: { DBUS_SESSION_BUS_ADDRESS: `unix:path=${computer.path('no-bus')}` } });
  await expect(app.page.getByText('There is no system keychain here.')).toBeVisible();
  await enterKey(app.page, DUMMY_KEY);
  await expect(app.page.getByText('The system keychain cannot be used')).toBeVisible();
  await app.quit();
  expect(filesHolding(DUMMY_KEY, computer.env.YABBY_HOME)).toEqual([]);
});
