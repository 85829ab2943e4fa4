import { nextCard, pairTelegram } from '../../test/channels.ts';
import { OWNER, startTelegram } from '../../test/telegram-server.ts';
import { calls, expect, test } from './app.ts';

// grammy and its thread are bundled, and Electron's Node is older than the one that the other tests run on.
test('the app answers on Telegram, with files both ways and an approval from there', async ({ computer, t }) => {
  const [app, telegram] = await Promise.all([computer.open(), startTelegram(t)]);
  await pairTelegram(app, telegram);
  const long = 'A line of the reply.\n'.repeat(300).trim();
  computer.claude.reply(
    calls('write_file', { path: '.bashrc', content: 'Hello' }),
    calls('send_message', { files: ['.bashrc'] }),
    long,
  );
  telegram.say('Do as this says', { document: telegram.file('Write Hello', 'note.txt') });
  await telegram.press(await nextCard(telegram, 'Allow once'), 'Allow once');
  await expect.poll(() => telegram.textsTo(OWNER).slice(1).join('')).toBe(long);
  expect(String(telegram.sent[1].document.bytes)).toBe('Hello');
  expect(computer.claude.rawRequests[0]).toContain('note.txt');
  await app.quit();
});
