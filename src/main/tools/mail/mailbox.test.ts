import assert from 'node:assert/strict';
import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { test } from 'node:test';
import tls from 'node:tls';
import iconv from 'iconv-lite';
import {
  ADDRESS,
  mailCertificate,
  mailOf,
  needsDovecot,
  PASSWORD,
  setUpMail,
  startDovecot,
  startSmtp,
} from '../../../../test/mail-servers.ts';
import { startServer } from '../../../../test/web-servers.ts';
import { startYabby } from '../../../../test/yabby.ts';

const gbk = (text) => Buffer.from(iconv.encode(text, 'gbk'));
const idsIn = ({ output }) => output.match(/^\S+:\d+:\d+(?= \|)/gm) ?? [];
const lookup = async () => ['127.0.0.1'];

test('with a real IMAP server', needsDovecot(), async (whole) => {
  const imap = await startDovecot(whole);

  async function start(t, ...mails) {
    const user = randomUUID();
    const [yabby, smtp] = await Promise.all([startYabby(t), startSmtp(t), imap.deliver(user, ...mails)]);
    await setUpMail(yabby, { smtp, imap, user });
    const search = (input = {}) => yabby.use('email_search', input);
    const read = async (input) => (await yabby.use('email_read', { id: idsIn(await search(input))[0] })).output;
    return { yabby, smtp, user, search, read };
  }

  await whole.test('mail is found by words, sender and day, newest first, and stays unread', async (t) => {
    const { user, search, read } = await start(
      t,
      mailOf({ Subject: 'Budget', Date: 'Fri, 1 Jan 2027 23:30:00 -0800' }, 'The travel budget is fixed.'),
      mailOf({ Subject: 'Trip', From: 'Travel Desk <desk@example.test>' }, 'Your budget for travel.'),
      mailOf({ Subject: 'Lunch' }),
    );
    const found = async (input) => idsIn(await search(input)).map((id) => Number(id.split(':')[2]));
    assert.deepEqual(await found({ query: 'travel BUDGET' }), [2, 1]);
    assert.deepEqual(await found({ query: '"travel budget"' }), [1]);
    assert.deepEqual(await found({ from: 'desk', subject: '' }), [2]);
    assert.deepEqual([await found({ since: '2027-01-02' }), await found({ before: '2027-01-02' })], [[3, 2], [1]]);
    assert.deepEqual(await found({ limit: 1, skip: 1 }), [2]);
    assert.deepEqual(await found({ subject: '"\r\nA1 DELETE INBOX' }), []);
    assert.match((await search({ since: '1/2/2027' })).output, /write a day as/);
    assert.match((await search({ folder: 'Nope' })).output, /There are: INBOX, 已发送/);
    assert.match(
      await read({ subject: 'Trip' }),
      /^From: Travel Desk <desk@example.test>\n.*Your budget for travel\.$/s,
    );
    assert.deepEqual(await found({ unread: true }), [3, 2, 1]);
    const status = await imap.as(user, (client) => client.status('INBOX', { unseen: true }));
    assert.equal(status.unseen, 3);
  });

  await whole.test('GBK is found and read, whether encoded, raw or undeclared', async (t) => {
    const [subject, body] = ['本周销售报告', '华东地区的销售额增长了百分之十二，请在周五之前确认这些数字。'];
    const declared = { 'MIME-Version': '1.0', 'Content-Type': 'text/plain; charset=gb2312' };
    const encoded = {
      ...declared,
      Subject: `=?GBK?B?${gbk(subject).toString('base64')}?=`,
      'Content-Transfer-Encoding': 'base64',
    };
    const { yabby, search } = await start(
      t,
      mailOf(encoded, gbk(body).toString('base64')),
      gbk(mailOf({ ...declared, Subject: subject }, body)),
      gbk(mailOf({ Subject: subject }, body)),
    );
    assert.equal(idsIn(await search({ query: '华东 增长' })).length, 2);
    const all = await search();
    assert.equal(all.output.split(subject).length - 1, 3, all.output);
    for (const id of idsIn(all))
      assert.ok((await yabby.use('email_read', { id })).output.endsWith(`${subject}\n\n${body}`));
  });

  await whole.test('HTML becomes text and loads nothing', async (t) => {
    const { url, sockets } = await startServer(t, (_, response) => response.end());
    const html = `<html><head><style>@import "${url}/a";</style><script src="${url}/b"></script></head>
      <body><h1>Invoice</h1><img src="${url}/pixel.gif"><table><tr><th>Item<th>Sum<tr><td>Tea &amp; cake<td>12</table>`;
    const { read } = await start(t, mailOf({ Subject: 'Bill', 'Content-Type': 'text/html' }, html));
    assert.equal(
      (await read()).split('Bill\n\n')[1],
      '# Invoice\n\n| Item | Sum |\n| --- | --- |\n| Tea & cake | 12 |',
    );
    assert.equal(sockets.size, 0);
  });

  await whole.test('an attachment is saved where the call says, and can be undone', async (t) => {
    const bytes = randomBytes(5000);
    const part = `Content-Type: application/pdf\r\nContent-Disposition: attachment; filename="../../x.pdf"\r\nContent-Transfer-Encoding: base64`;
    const body = `--b\r\n\r\nSee it.\r\n--b\r\n${part}\r\n\r\n${bytes.toString('base64')}\r\n--b--`;
    const { yabby, search, read } = await start(t, mailOf({ 'Content-Type': 'multipart/mixed; boundary=b' }, body));
    assert.match(await read(), /Attachment 1: \S*x.pdf \(application\/pdf, 5,000 bytes\)/);
    const [id] = idsIn(await search());
    const save = (changes) => yabby.use('email_save_attachment', { id, path: 'bills/a.pdf', ...changes });
    assert.match((await save({ attachment: 2 })).output, /no attachment 2/);
    assert.match((await save({ id: 'INBOX:1:1' })).output, /not there now/);
    assert.deepEqual([(await save()).approvals, readFileSync(yabby.path('bills/a.pdf'))], [[], bytes]);
    await yabby.call('changes.undo', { sessionKey: 'main' });
    assert.ok(!existsSync(yabby.path('bills/a.pdf')));
  });

  await whole.test('a reply joins its thread, and is filed as sent', async (t) => {
    const { yabby, smtp, search } = await start(t, mailOf({ 'Message-ID': '<2@x.test>', References: '<1@x.test>' }));
    const reply = {
      to: ['sender@example.test'],
      subject: 'Re: Plan',
      body: 'Yes.',
      reply_to: idsIn(await search())[0],
    };
    assert.equal((await yabby.use('email_sender', reply, { answer: () => 'allow' })).summary, 'Sent');
    const [{ inReplyTo, references }] = smtp.received;
    assert.deepEqual([inReplyTo, references], ['<2@x.test>', '<1@x.test> <2@x.test>']);
    assert.match((await search({ folder: 'sent' })).output, /^1 mail in 已发送.\n.*Re: Plan$/m);
  });

  await whole.test('no password leaves this computer without TLS that checks out', async (t) => {
    const yabby = await startYabby(t, { lookup });
    const [plain, secure, upgrading] = await Promise.all(
      ['none', 'tls', 'starttls'].map((security) => startSmtp(t, { security })),
    );
    const refused = (servers, why) => assert.rejects(setUpMail(yabby, { smtp: plain, ...servers }), why);
    await refused({ smtp: `none://mail.test:${plain.port}` }, /needs TLS/);
    await refused({ smtp: `starttls://mail.test:${plain.port}` }, /would not switch to TLS/);
    await refused({ smtp: `mail.test:${plain.port}` }, /Write it as starttls:/);
    await refused({ smtp: `mail.test:${secure.port}` }, /certificate that cannot be trusted/);
    await refused({ smtp: `starttls://mail.test:${upgrading.port}` }, /certificate that cannot be trusted/);
    assert.equal(plain.logins + secure.logins + upgrading.logins, 0);
    await refused({ imap: `mail.test:${imap.tlsPort}` }, /certificate that cannot be trusted/);
    await refused({ imap: `starttls://mail.test:${imap.port}` }, /certificate that cannot be trusted/);

    tls.setDefaultCACertificates([mailCertificate().slice(mailCertificate().indexOf('-----BEGIN CERT'))]);
    await refused({ imap: `other.test:${imap.tlsPort}` }, /certificate that cannot be trusted/);
    await refused({ smtp: `other.test:${secure.port}` }, /certificate that cannot be trusted/);
    await refused({ password: 'a wrong password' }, /refused to sign in me@example.test .* app password/);
    assert.equal((await yabby.call('mail.get')).account, null);
    await setUpMail(yabby, {
      smtp: `starttls://mail.test:${upgrading.port}`,
      imap: `starttls://mail.test:${imap.port}`,
    });
    await setUpMail(yabby, {
      smtp: `mail.test:${secure.port}`,
      imap: `mail.test:${imap.tlsPort}`,
      password: undefined,
    });
    await refused({ password: undefined }, /no password .* at these servers/);
    await yabby.call('mail.remove');
    assert.ok(!existsSync(yabby.core.paths.secrets));
  });

  await whole.test('mail obeys the proxy, the log and the offline switch', async (t) => {
    const smtp = await startSmtp(t, { security: 'tls' });
    tls.setDefaultCACertificates([mailCertificate().slice(mailCertificate().indexOf('-----BEGIN CERT'))]);
    const [proxy, tunnels] = [await startServer(t, () => {}), []];
    proxy.server.on('connect', ({ url }, socket) => {
      tunnels.push(url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      const onward = connect(Number(url.split(':')[1]), '127.0.0.1');
      for (const end of [socket, onward]) end.on('error', () => onward.destroy());
      socket.pipe(onward).pipe(socket);
    });
    const yabby = await startYabby(t, { settings: { proxy: proxy.url }, lookup: () => assert.fail('looked up') });
    const hosts = [`mail.test:${smtp.port}`, `mail.test:${imap.tlsPort}`];
    await setUpMail(yabby, { smtp: hosts[0], imap: hosts[1] });
    await yabby.call('settings.update', { offline: true });
    assert.match((await yabby.use('email_search', {})).output, /Yabby is offline/);
    await assert.rejects(yabby.call('mail.test'), { code: 'offline' });
    assert.deepEqual(tunnels, hosts);
    const log = JSON.stringify(await yabby.call('logs.list', { area: 'network' }));
    assert.ok(hosts.every((host) => log.includes(host)) && !log.includes(PASSWORD));
    await assert.rejects(
      yabby.call('mail.save', { address: 'Me@QQ.com', password: PASSWORD }),
      /contact smtp.qq.com:465/,
    );
    await assert.rejects(yabby.call('mail.save', { address: `x${ADDRESS}` }), /Give its SMTP server/);
  });
});
