import path from 'node:path';
import Database from 'better-sqlite3';
import { writeOpenClaw } from '../../test/old-homes.ts';
import { until } from '../../test/until.ts';
import { expect, needsChromium, test } from './yabby.ts';

needsChromium();

test('a new user moves in from OpenClaw, and switches its heartbeat on', async ({ page, startYabby }) => {
  test.skip(process.platform !== 'linux', "elsewhere the keys would go into the developer's own keychain");
  const yabby = await startYabby({ settings: {}, env: { ANTHROPIC_API_KEY: undefined } });
  writeOpenClaw(path.join(yabby.home, '.openclaw')).close();
  await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
  await page.reload();
  await expect(yabby.button('Preview OpenClaw')).toBeVisible();
  await yabby.picture('setup-import');
  await yabby.button('Preview OpenClaw').click();
  await expect(page.getByRole('region', { name: 'Schedules' })).toContainText('Its time has passed.');
  await expect(page.getByRole('region', { name: 'Instructions' })).toContainText('Be formal.');
  await page.getByRole('switch', { name: 'Skills' }).click();
  await yabby.picture('import-preview');
  await yabby.button('Import').click();
  await expect(yabby.button('Use a private file')).toBeVisible();
  await yabby.picture('import-keyless');
  await yabby.button('Use a private file').click();
  await expect(page.getByRole('region', { name: 'Keys' })).toContainText('Added');
  await yabby.button('Done').click();
  expect((await yabby.call('skills.list')).filter(({ origin }) => origin === 'added')).toEqual([]);
  await yabby.button('Continue').click();
  await expect(page.getByText('Connected')).toBeVisible();
  await yabby.button('Skip set-up').click();

  await yabby.open('Settings');
  await page.getByRole('radio', { name: 'Heartbeat' }).click();
  const checklist = page.getByRole('textbox', { name: 'Checklist' });
  await expect(checklist).toHaveValue('- Is the disk full?');
  await checklist.fill('- Is the disk full?\n- Any new invoice?');
  await yabby.button('Save').click();
  await page.getByLabel('Quiet until').fill('07:15');
  await expect.poll(() => yabby.call('heartbeat.get')).toMatchObject({ on: false, quietHours: { until: '07:15' } });
  await page.getByRole('switch', { name: 'Heartbeat' }).click();
  await expect(page.getByRole('switch', { name: 'Heartbeat' })).toBeChecked();
  await yabby.picture('heartbeat');
  expect(await yabby.call('heartbeat.get')).toMatchObject({ on: true, checklist: expect.stringContaining('invoice') });
});

test("yesterday's round is reviewed and reverted, and the heartbeat is asked to look now", async ({
  page,
  startYabby,
}) => {
  const yabby = await startYabby();
  const { id } = await yabby.call('memory.add', { text: 'Lives in Bergen' });
  const { runId } = await yabby.call('chat.send', { sessionKey: 'main', message: 'I have moved to Oslo.' });
  await until(async () => (await yabby.call('runs.get', { id: runId })).endedAt);
  // The server's clock cannot be moved, so all that has happened moves instead.
  const database = new Database(path.join((await yabby.call('status.get')).dataFolder, 'yabby.db'));
  database.exec(`UPDATE runs SET started_at = started_at - 2e8, ended_at = ended_at - 2e8;
    UPDATE memory_versions SET created_at = 0; UPDATE routine SET round_since = 0`);
  database.close();
  yabby.claude.reply('- Moved from Bergen to Oslo', `replace ${id}: Lives in Oslo`);

  await yabby.open('Memory');
  await page.getByRole('radio', { name: 'Daily rounds' }).click();
  await expect(page.getByText('No round yet')).toBeVisible();
  await yabby.call('rounds.run');
  await expect(page.getByText('Was: Lives in Bergen')).toBeVisible();
  await yabby.picture('rounds');
  await yabby.button('Revert…').click();
  await yabby.button('Revert').click();
  await expect(page.getByText('Reverted', { exact: true })).toBeVisible();
  expect((await yabby.call('memory.list')).memories.map(({ text }) => text)).toEqual(['Lives in Bergen']);

  await yabby.call('heartbeat.set', { checklist: '- Any new invoice?' });
  yabby.claude.reply('An invoice has come.');
  await yabby.open('Settings');
  await page.getByRole('radio', { name: 'Heartbeat' }).click();
  await yabby.button('Look now').click();
  await expect(page.getByRole('main').getByText('An invoice has come.')).toBeVisible();
  await yabby.picture('heartbeat-history');
});
