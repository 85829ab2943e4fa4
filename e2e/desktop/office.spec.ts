import { readFileSync, writeFileSync } from 'node:fs';
import iconv from 'iconv-lite';
import { ADDRESS, mailOf, needsDovecot, setUpMail, startDovecot, startSmtp } from '../../test/mail-servers.ts';
import { recording, SPEECH_KEY, startSpeechService } from '../../test/speech.ts';
import { button, calls, expect, lastResult, send, test } from './app.ts';

const { skip } = needsDovecot();
test.skip(Boolean(skip), skip || '');

const cleanUps = [];
const ending = { after: (cleanUp) => cleanUps.push(cleanUp) };
test.afterAll(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));

// Electron has its own Node, TLS and text decoders.
test('the app reads a mail, transcribes a recording, and replies with the transcript', async ({ computer }) => {
  const [smtp, imap, speech] = await Promise.all([
    startSmtp(ending),
    startDovecot(ending),
    startSpeechService(ending, ['We agreed.']),
  ]);
  const mail = mailOf({ Subject: '会议', 'Content-Type': 'text/html; charset=gbk' }, '<p>请把会议记录发给我。');
  await imap.deliver(ADDRESS, Buffer.from(iconv.encode(mail, 'gbk')));
  const id = `INBOX:${(await imap.as(ADDRESS, (client) => client.mailboxOpen('INBOX'))).uidValidity}:1`;
  writeFileSync(computer.path('a.wav'), recording(2));
  const app = await computer.open();
  await setUpMail(app, { smtp, imap });
  const transcriber = { kind: 'endpoint', baseUrl: speech.baseUrl, model: 'whisper-1' };
  await app.call('audio.save', { transcriber, key: SPEECH_KEY });

  const reply = {
    to: ['sender@example.test'],
    subject: 'Re: 会议',
    body: 'Here.',
    attachments: ['a.txt'],
    reply_to: id,
  };
  computer.claude.reply(
    calls('email_read', { id }),
    calls('audio_transcriber', { path: 'a.wav', language: 'English', save_to: 'a.txt' }),
    calls('email_sender', reply),
    'It has gone.',
  );
  await send(app.page, 'Answer that mail.');
  await button(app.page, 'Allow once').click();
  await expect(app.page.getByText('It has gone.')).toBeVisible();
  expect(computer.claude.rawRequests.at(-1)).toContain('会议\\n\\n请把会议记录发给我。');
  expect(lastResult(computer.claude)).toContain('accepted the mail for sender@example.test');
  expect(readFileSync(computer.path('a.txt'), 'utf8')).toBe('[00:00:00] We agreed.\n');
  expect(Buffer.from(smtp.received[0].attachments[0].content)).toEqual(readFileSync(computer.path('a.txt')));
});
