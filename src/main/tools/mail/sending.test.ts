import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { truncateSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { setUpComputer } from '../../../../test/command.ts';
import { ADDRESS, PASSWORD, setUpMail, startSmtp } from '../../../../test/mail-servers.ts';
import { openSocket } from '../../../../test/socket.ts';
import { startOnTerminal } from '../../../../test/terminal.ts';
import { until } from '../../../../test/until.ts';
import { startYabby } from '../../../../test/yabby.ts';
import { mailAddresses } from '../../system/mail-address.ts';

const BOSS = 'boss@example.test';
const LETTER = { to: [BOSS], subject: 'Weekly', body: 'Here it is.' };
const grantFor = (to, afterUntrusted = false) => ({ rule: { kind: 'send', via: 'mail', to, afterUntrusted } });

async function start(t, options) {
  const [yabby, smtp] = await Promise.all([startYabby(t, options), startSmtp(t)]);
  await setUpMail(yabby, { smtp, name: 'Me' });
  const send = (changes, answer = () => 'allow') => yabby.use('email_sender', { ...LETTER, ...changes }, { answer });
  return { yabby, smtp, send };
}

test('addresses are read as people and models write them, and nobody is dropped', () => {
  const [a, b] = ['a@x.test', 'b@x.test'];
  for (const line of [
    `${a} ${b}.`,
    `${a} (Ann, sales)\n\u200eb＠x.test`,
    `[${a}](mailto:${a}) and '${b}'`,
    JSON.stringify([a, b]),
    `"c@x.test, c" <${a}>，张三<${b}>`,
  ]) {
    assert.deepEqual(mailAddresses([line]), [a, b], line);
  }
  for (const line of [`Ann, Bo <${b}>`, `Ann and ${b}`, `${a} (${b}x y)`])
    assert.throws(() => mailAddresses([line]), /not an address/, line);
});

test('what the card shows is what arrives, and a denial sends nothing', async (t) => {
  const deck = randomBytes(300_000);
  const { yabby, smtp, send } = await start(t, { files: { '周报 1.pptx': deck, 'a.txt': 'one\ntwo' } });
  assert.equal((await send({}, () => 'deny')).state, 'denied');
  assert.equal(smtp.received.length, 0);

  const body = `你好\n.\nRCPT TO:<x@evil.test>\n${'long '.repeat(500)}end`;
  const people = {
    to: ['"Doe, Jo" <Boss@Example.test>；b@example.test'],
    cc: [BOSS, 'c@bücher.test'],
    bcc: 'hidden@example.test',
  };
  const sent = await send({ ...people, subject: '销售周报', body, attachments: ['周报 1.pptx', 'a.txt'] });
  const [{ preview, undoable, grants }] = sent.approvals;
  assert.deepEqual(preview, {
    ...{ kind: 'mail', from: ADDRESS, subject: '销售周报', body },
    ...{ to: [BOSS, 'b@example.test'], cc: ['c@xn--bcher-kva.test'], bcc: ['hidden@example.test'] },
    attachments: [
      { path: yabby.path('周报 1.pptx'), bytes: 300_000 },
      { path: yabby.path('a.txt'), bytes: 7 },
    ],
  });
  assert.deepEqual([undoable, grants, sent.summary], [false, [], 'Sent, with 2 attachments']);
  const [mail] = smtp.received;
  assert.deepEqual(mail.recipients, [BOSS, 'b@example.test', 'c@bücher.test', 'hidden@example.test']);
  assert.deepEqual([mail.from, mail.subject, mail.text.trim()], [{ name: 'Me', address: ADDRESS }, '销售周报', body]);
  assert.deepEqual(
    mail.attachments.map(({ filename, content }) => [filename, Buffer.from(content)]),
    [
      ['周报 1.pptx', deck],
      ['a.txt', Buffer.from('one\ntwo')],
    ],
  );
  assert.doesNotMatch(mail.raw, /hidden@/);
});

test('no header can be added or disguised, no secret goes, and a mail that cannot go asks nothing', async (t) => {
  const { yabby, smtp, send } = await start(t, { files: { 'big.bin': '', 'folder/a': '' } });
  truncateSync(yabby.path('big.bin'), 26 * 2 ** 20);
  for (const [changes, why] of [
    [{ subject: 'Hi\r\nBcc: x@evil.test' }, /one line/],
    [{ to: [`${BOSS}\r\nBcc: x@evil.test`] }, /not an address/],
    [{ to: ['x%evil.test@example.test'] }, /not an address/],
    [{ to: ['my manager'] }, /not an address/],
    [{ attachments: ['gone.pdf'] }, /gone.pdf does not exist/],
    [{ attachments: ['folder'] }, /not a file/],
    [{ attachments: ['big.bin'] }, /over 25 MiB/],
    [{ attachments: ['~/.ssh/id_ed25519'] }, /Not allowed/],
  ]) {
    const { output, approvals } = await send(changes);
    assert.match(output, why);
    assert.deepEqual([approvals, smtp.received], [[], []]);
  }
  const { approvals } = await send({ subject: '=?utf-8?B?aGlkZGVu?=', body: `It is ${PASSWORD}` });
  const [{ subject, text }] = smtp.received;
  assert.deepEqual([subject, text.trim()], [approvals[0].preview.subject, 'It is [redacted by Yabby]']);
});

test('an attachment that changes while the card is open asks again', async (t) => {
  const { yabby, smtp, send } = await start(t, { files: { 'a.txt': 'before' } });
  const answers = ['allow', 'deny'];
  const sent = await send({ attachments: ['a.txt'] }, () => {
    writeFileSync(yabby.path('a.txt'), 'after!');
    return answers.shift();
  });
  assert.deepEqual([sent.approvals.length, sent.state, smtp.received], [2, 'denied', []]);
});

test('a grant covers one recipient, and holds after untrusted content only where it says so', async (t) => {
  const { yabby, smtp, send } = await start(t, { files: { 'a.txt': 'text' } });
  const asks = async (changes) => (await send(changes, () => 'deny')).approvals.length === 1;
  const first = await send({}, ({ grants }) => ({ decision: 'allow', choice: grants[0].id }));
  assert.equal(first.approvals[0].grants[0].label, `Always: Send mail to ${BOSS}, but not after untrusted content`);
  assert.deepEqual([await asks({}), await asks({ bcc: ['other@example.test'] })], [false, true]);
  await yabby.use('read_file', { path: 'a.txt' });
  assert.equal(await asks({}), true);
  await yabby.call('grants.add', grantFor('BOSS@example.test', true));
  assert.deepEqual([await asks({}), smtp.received.length], [false, 3]);
  await assert.rejects(yabby.call('grants.add', grantFor('*@example.test')), /not an address/);
});

test('refused recipients are named, and the run does not pass for complete', async (t) => {
  const { yabby, smtp, send } = await start(t);
  const none = await send({ to: ['nobody@other.test'] });
  assert.match(none.output, /^Nothing was sent: .* refused nobody@other.test \(550 .*No such user\)/);
  const calls = (name, input) => ({ calls: [{ name, input }] });
  yabby.claude.reply(
    calls('email_sender', { ...LETTER, cc: ['nobody@example.test'] }),
    calls('confirmed_items', {}),
    'Sent!',
  );
  const run = await yabby.ask('Send it.', { answer: () => 'allow' });
  assert.deepEqual(smtp.received[0].recipients, [BOSS]);
  assert.equal(run.state, 'incomplete');
  assert.match(run.problem.message, /Sent to 1, but not to nobody@example.test \(550/);
});

test('a mail that the server did not confirm, or that was stopped, says so and is not repeated on a grant', async (t) => {
  const { yabby, smtp, send } = await start(t);
  await yabby.call('grants.add', grantFor(BOSS, true));
  smtp.confirm = smtp.hangUp;
  assert.match((await send({})).output, /may or may not have gone/);
  smtp.confirm = (done) => done();
  const again = await send({ body: 'Other words.' });
  assert.match(again.approvals[0].reasons[0], /may have arrived/);
  assert.deepEqual([(await send({})).approvals, smtp.received.length], [[], 3]);
  smtp.confirm = () => yabby.call('chat.abort', { sessionKey: 'main' });
  const stopped = await send({});
  assert.match(`${stopped.state}: ${stopped.summary}`, /^stopped: .*may or may not have gone/);
  await yabby.ask('What happened?');
  assert.equal((await send({}, () => 'deny')).approvals.length, 1);
});

test('a send that a crash cut off is not repeated, whatever is granted and whatever the model tries', async (t) => {
  const [computer, smtp] = await Promise.all([setUpComputer(t), startSmtp(t)]);
  const server = await computer.serve();
  const before = await openSocket(server);
  await setUpMail(before, { smtp });
  await before.call('grants.add', grantFor(BOSS, true));
  smtp.confirm = () => {};
  computer.claude.respond(() => ({ calls: [{ name: 'email_sender', input: LETTER }] }));
  await before.call('chat.send', { sessionKey: 'main', message: 'Send it.' });
  await until(() => smtp.received.length > 0);
  await server.stop('SIGKILL');

  const after = await openSocket(await computer.serve());
  const card = await until(async () => (await after.call('approvals.list', {}))[0]);
  const { calls } = await after.call('sessions.get', { key: 'main' });
  assert.deepEqual([calls[0].state, card.grants, smtp.received.length], ['interrupted', [], 1]);
});

test('on a terminal, an account is set up and the card shows the whole mail', async (t) => {
  const [computer, smtp] = await Promise.all([setUpComputer(t, { files: { 'a.txt': 'text' } }), startSmtp(t)]);
  const setting = ['mail', 'set', ADDRESS, '--smtp', smtp.written, '--store', 'file'];
  assert.equal((await computer.json(setting, { input: `${PASSWORD}\n` })).passwordSource, 'file');
  const input = { ...LETTER, bcc: ['b@example.test'], body: 'One\n  To: fake\u001b[2K', attachments: ['a.txt'] };
  computer.claude.reply({ calls: [{ name: 'email_sender', input }] }, 'Sent.');
  const terminal = startOnTerminal(t, ['ask', 'Send it.', '--folder', computer.folder], computer);
  const attached = `Attached: ${computer.path('a.txt')} (4 bytes)`;
  for (const line of [
    '| One',
    '|   To: fake\\u{1b}[2K',
    `To: ${BOSS}`,
    'Bcc: b@',
    'Subject: Weekly',
    attached,
    'Your answer',
  ]) {
    await terminal.shows(line);
  }
  terminal.type('y\r');
  assert.deepEqual([await terminal.ended, smtp.received.length], [0, 1]);
});
