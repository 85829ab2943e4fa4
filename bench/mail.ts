// `npm run bench -- mail`: the built `yabby serve` against Dovecot and smtp-server on loopback. Each job has a process of its own.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { setUpComputer } from '../test/command.ts';
import { ADDRESS, mailOf, setUpMail, startDovecot, startSmtp } from '../test/mail-servers.ts';
import { openSocket } from '../test/socket.ts';
import { timed } from './measures.ts';

const [MAILS, BOSS] = [2000, 'boss@example.test'];

/** Counts processor time between two turns of the event loop, which other programs on the machine cannot stretch. */
const WATCH = `import { isMainThread } from 'node:worker_threads';
  let [last, longest] = [process.threadCpuUsage(), 0];
  if (isMainThread) {
    setInterval(() => {
      const { user, system } = process.threadCpuUsage(last);
      [last, longest] = [process.threadCpuUsage(), Math.max(longest, user + system)];
    }, 1).unref();
    process.on('SIGUSR2', () => (longest = 0));
    process.on('exit', () => console.error('busy', longest));
  }`;

const endings = [];
const t = { after: (ending) => endings.unshift(ending) };
const files = { 'small.bin': randomBytes(100_000), 'large.bin': randomBytes(24 * 2 ** 20) };
const [computer, smtp, imap] = await Promise.all([setUpComputer(t, { files }), startSmtp(t), startDovecot(t)]);
computer.env.NODE_OPTIONS = `--import=data:text/javascript;base64,${btoa(WATCH)}`;

async function measure(job, name, input) {
  const server = await computer.serve();
  const client = await openSocket(server);
  await setUpMail(client, { smtp, imap });
  await client.call('grants.add', { rule: { kind: 'send', via: 'mail', to: BOSS, afterUntrusted: true } });
  server.child.kill('SIGUSR2');
  let call = null;
  const ms = await timed(async () => {
    call = await client.call('tools.run', { sessionKey: job, name, input });
  });
  assert.equal(call.state, 'done', call.output);
  const [, peak] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.child.pid}/status`, 'utf8'));
  const [, busy] = /busy (\d+)/.exec((await server.stop()).stderr);
  console.log(`| ${job} | ${(ms / 1000).toFixed(1)} s | ${Math.round(busy / 1000)} ms | ${peak >> 10} MiB |`);
  return call.output;
}

try {
  console.log('| Job | Time | Main thread held | Peak memory |\n|---|---|---|---|');
  await imap.deliver(ADDRESS, ...Array.from({ length: MAILS }, (_, at) => mailOf({ Subject: `Order ${at}` })));
  await measure(`Search ${MAILS.toLocaleString('en')} mails`, 'email_search', { subject: 'Order 7' });
  const letter = { to: [BOSS], subject: 'Files', body: 'Attached.' };
  await measure('Send 100 kB', 'email_sender', { ...letter, attachments: ['small.bin'] });
  await measure('Send 24 MiB', 'email_sender', { ...letter, attachments: ['large.bin'] });
  const [id] = /^\S+(?= \|)/m.exec(await measure('List the Sent folder', 'email_search', { folder: 'sent' }));
  await measure('Read the large mail', 'email_read', { id });
  await measure('Save its attachment', 'email_save_attachment', { id, path: 'saved.bin' });
  assert.ok(readFileSync(computer.path('saved.bin')).equals(files['large.bin']));
} finally {
  for (const ending of endings) await ending();
}
