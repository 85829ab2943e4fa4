// `npm run bench -- channels`: the built `yabby serve` against stand-ins for Telegram and Claude, which answer at once.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { admit, pairTelegram } from '../test/channels.ts';
import { setUpComputer } from '../test/command.ts';
import { openSocket } from '../test/socket.ts';
import { groupOf, OWNER, STRANGER, startTelegram } from '../test/telegram-server.ts';
import { until } from '../test/until.ts';
import { medianOf, timed, treeMemory } from './measures.ts';

const endings = [];
const t = { after: (ending) => endings.unshift(ending) };
const files = { 'large.bin': randomBytes(30 * 2 ** 20) };
const [computer, telegram] = await Promise.all([setUpComputer(t, { files }), startTelegram(t, { floods: false })]);
const { claude } = computer;
const row = (measure, value, unit = 'ms') =>
  console.log(`| ${measure} | ${Math.round(value).toLocaleString('en')} ${unit} |`);

/** From a message to the reply that ends with "OK". */
const exchange = (text, options) =>
  timed(async () => {
    telegram.say(text, options);
    const before = telegram.sent.length;
    while (telegram.sent.length === before || !telegram.sent.at(-1).text?.endsWith('OK')) await telegram.nextSent();
  });

try {
  const server = await computer.serve();
  const { pid } = server.child;
  const processorMs = () => readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[0] / 1e6;
  const client = await openSocket(server);
  await client.call('chat.send', { sessionKey: 'warm', message: 'hi' });
  await until(async () => (await client.call('sessions.list'))[0].activity === 'idle');
  console.log('| Measure | Figure |\n|---|---|');
  const memory = treeMemory(pid, 'Rss');
  await pairTelegram(client, telegram);
  row('Message to reply, median of 10', await medianOf(10, () => exchange('hi')));
  row('Memory that it added', treeMemory(pid, 'Rss') - memory, 'MiB');
  row(
    '/help to its answer, median of 10',
    await medianOf(10, () => timed(() => telegram.say('/help') && telegram.nextSent())),
  );

  const paragraph = 'A **bold** claim, some `code` and [a link](https://example.com/), in a line of usual length.\n\n';
  for (const size of [10_000, 100_000]) {
    claude.reply(`${paragraph.repeat(size / paragraph.length)}OK`);
    row(`A reply of ${size.toLocaleString('en')} characters`, await exchange('More'));
  }
  telegram.say('/new');
  await telegram.nextSent();
  row(
    'A file of 19 MiB in',
    await exchange('Keep it', { document: telegram.file(randomBytes(19 * 2 ** 20), 'a.bin') }),
  );
  claude.reply({ calls: [{ name: 'send_message', input: { files: ['large.bin'] } }] });
  row('A file of 30 MiB out', await exchange('Send it'));
  assert.ok(telegram.sent.at(-2).document.bytes.equals(files['large.bin']));

  for (let count = 0; count < 10_000; count++) telegram.say('Spam', { from: STRANGER });
  row("A message behind 10,000 of a stranger's", await exchange('hi'));

  const groups = Array.from({ length: 100 }, (_, at) => groupOf(-1 - at, `Group ${at}`));
  for (const group of groups) await admit(telegram, group);
  row('Message to reply, with 100 groups admitted', await medianOf(5, () => exchange('hi', { from: OWNER })));
  const everyGroup = () => {
    for (const chat of groups) telegram.say('/ask hi', { chat, from: STRANGER });
    return until(() => groups.every((group) => telegram.textsTo(group).length === 1), 60_000);
  };
  row('100 groups asking at once', await timed(everyGroup));

  await setTimeout(15_000);
  const before = processorMs();
  await setTimeout(10_000);
  row('Processor time of the main thread in 10 idle seconds', processorMs() - before);
} finally {
  for (const ending of endings) await ending();
}
