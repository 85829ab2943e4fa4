import { readdirSync } from 'node:fs';
import { needsSandbox } from '../../test/programs.ts';
import { expect, needsChromium, skipWithout, test, using } from './yabby.ts';

needsChromium();

test.use({ deviceScaleFactor: 1.5 });

const numbered = (count, name) =>
  Array.from({ length: count }, (_, number) => name(String(number + 1).padStart(2, '0')));
const KINDS = {
  Invoices: numbered(12, (month) => `invoice-2026-${month}.txt`),
  Photos: numbered(21, (number) => `IMG_40${number}.jpg`),
  Slides: numbered(5, (number) => `talk-v${number}.pptx`),
};
const REPLY = `Your Documents folder is tidy. The twelve invoices come to **$1,440**.

- **Invoices** has one for each month of 2026, and a new \`totals.csv\`
- **Photos** has 21 pictures, and **Slides** five drafts of your talk`;

// The README's picture is this test's last screen.
test('one request tidies a folder, runs a command and ends on Undo', async ({ page, startYabby }) => {
  skipWithout(needsSandbox());
  const files = Object.fromEntries(
    Object.values(KINDS)
      .flat()
      .map((name) => [name, 'Total 120\n']),
  );
  const yabby = await startYabby({ files });
  for (const message of [
    'Compare three train routes to Lyon',
    'Fix the backup script',
    'Summarise the meeting notes',
  ]) {
    await yabby.call('chat.send', { sessionKey: message, message });
    await expect.poll(async () => (await yabby.call('runs.list'))[0].state).toBe('completed');
  }
  const plan = Object.entries(KINDS).flatMap(([kind, names]) =>
    names.map((path) => ({ action: 'move', path, to: `${kind}/` })),
  );
  yabby.claude.reply(
    using('files', { action: 'list', path: '~/Documents' }, 'I will sort the files by kind, then add up the invoices.'),
    using('files', { plan }),
    using('shell', { command: "awk '{ sum += $2 } END { print sum }' Invoices/*.txt" }),
    using('write_file', { path: 'Invoices/totals.csv', content: 'year,total\n2026,1440\n' }),
    REPLY,
  );
  await yabby.send('Tidy my Documents, and tell me what the invoices add up to');
  await yabby.button('Allow once').click();
  await expect(yabby.button('Undo')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Steps' }).getByRole('img', { name: 'Done' })).toHaveCount(4);
  expect(readdirSync(yabby.path()).sort()).toEqual([...Object.keys(KINDS), 'notes.txt']);
  await page.mouse.move(0, 700);
  await yabby.picture('readme');
});
