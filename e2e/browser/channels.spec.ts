import { APP, GROUP, OWNER, startFeishu } from '../../test/feishu-server.ts';
import { BOT_TOKEN, startTelegram } from '../../test/telegram-server.ts';
import { expect, needsChromium, test, using } from './yabby.ts';

needsChromium();

async function setUp({ yabby, page }, label, server, fields) {
  await yabby.open('Settings');
  await page.getByRole('radio', { name: 'Channels' }).click();
  await yabby.picture('channels-empty');
  await yabby.button(`Set up ${label}`).click();
  for (const [name, value] of Object.entries(fields)) await page.getByLabel(name).fill(value);
  await yabby.picture(`channels-${label}`);
  await page.getByText('Another server').click();
  await page.getByLabel('Server', { exact: true }).fill(server);
  await yabby.button('Test and connect').click();
}

test('Feishu is set up and paired, admits a group, and shows a drop and a message in doubt', async ({
  startYabby,
  page,
  t,
}) => {
  const [yabby, feishu] = await Promise.all([
    startYabby({ settings: { setupDone: true, secretStore: 'file' } }),
    startFeishu(t),
  ]);
  await setUp({ yabby, page }, 'Feishu', feishu.url, { 'App ID': APP.appId, 'The app secret': 'mistyped-secret' });
  await expect(page.getByRole('alert')).toContainText('Check the app ID and secret');
  await page.getByLabel('The app secret').fill(APP.appSecret);
  await yabby.button('Test and connect').click();

  const section = page.getByRole('region', { name: 'Feishu or Lark' });
  const status = section.locator('.badge');
  await expect(status).toHaveText('Not paired');
  await yabby.picture('channels-pairing');
  await feishu.say(await page.getByLabel('Pairing code').textContent());
  await expect(status).toHaveText('Connected');

  await feishu.link.push('im.chat.member.bot.added_v1', {
    chat_id: GROUP,
    name: 'Book club',
    operator_id: { open_id: OWNER },
  });
  const card = await feishu.next(/Answer in the group/);
  await page.getByRole('switch', { name: 'Answer in Book club' }).click();
  await expect.poll(() => card.text).toMatch(/^Admitted/);

  for (const _ of [1, 2]) feishu.failOnce(/^POST \S+\/messages$/, { status: 502, code: 1500, msg: 'internal error' });
  yabby.claude.reply(using('send_message', { text: 'The report is ready.' }), 'Sent.');
  await yabby.call('chat.send', { sessionKey: 'desk', message: 'Tell me on Feishu' });
  const doubts = page.getByRole('region', { name: 'Messages in doubt' });
  await expect(doubts).toContainText('May have arrived');

  feishu.failAlways(/endpoint/, { status: 200, code: 1000040350, msg: 'too many connections' });
  feishu.link.drop();
  await expect(section.getByRole('alert')).toContainText('too many connections');
  await expect(status).toHaveText('Retrying');
  await yabby.picture('channels-trouble');
  feishu.mend();
  await page.getByRole('switch', { name: 'Use Feishu' }).click();
  await expect(status).toHaveText('Off');
  await page.getByRole('switch', { name: 'Use Feishu' }).click();
  await yabby.button('Send again').click();
  await feishu.next(/^The report is ready\.$/);
  await expect(doubts).toBeHidden();

  await yabby.button('More for Feishu').click();
  await page.getByRole('menuitem', { name: 'Remove…' }).click();
  await yabby.button('Remove').click();
  await expect(yabby.button('Set up Feishu')).toBeVisible();
  await expect.poll(feishu.link.isConnected).toBe(false);
});

test('Telegram is paired by its link', async ({ startYabby, page, t }) => {
  const [yabby, telegram] = await Promise.all([
    startYabby({ settings: { setupDone: true, secretStore: 'file' } }),
    startTelegram(t),
  ]);
  await setUp({ yabby, page }, 'Telegram', telegram.url, { 'The bot token': BOT_TOKEN });
  const link = await page.getByRole('link', { name: 'Open Telegram' }).getAttribute('href');
  await yabby.picture('channels-link');
  await yabby.open('Dashboard');
  const health = page.getByRole('region', { name: 'Health' }).getByRole('link', { name: 'Telegram' });
  await expect(health).toContainText('Not paired');
  telegram.say(`/start ${new URL(link).searchParams.get('start')}`);
  await expect(health).toContainText('Connected');
  await health.click();
  await expect(page.getByRole('region', { name: 'Telegram' })).toContainText('Your own chat');
});
