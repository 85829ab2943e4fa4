import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setUpComputer } from '../../../test/command.ts';
import { pairFeishu } from '../../../test/feishu-scene.ts';
import { APP, chatWith, GROUP, OWNER, startFeishu } from '../../../test/feishu-server.ts';
import { filesHolding } from '../../../test/memory.ts';
import { openSocket } from '../../../test/socket.ts';
import { startOnTerminal } from '../../../test/terminal.ts';
import { until } from '../../../test/until.ts';

test('a headless machine is set up, paired and given a key, all from a terminal', async (t) => {
  const [computer, feishu] = await Promise.all([setUpComputer(t), startFeishu(t)]);
  const { claude, json, run } = computer;
  const add = ['channels', 'add', 'feishu', '--app-id', APP.appId, '--server', feishu.url, '--store', 'file'];
  const refused = await run(add, { input: 'mistyped-secret' });
  assert.deepEqual([refused.code, /app ID and secret/.test(refused.stderr)], [1, true]);
  assert.match((await run(add, { input: `${APP.appSecret}\r\n` })).stdout, /Start it now.*Send this code/s);
  assert.equal(feishu.link.connections, 0);

  await computer.serve();
  const pairing = startOnTerminal(t, ['channels', 'pair', 'feishu'], computer);
  await pairing.shows('Waiting for it');
  await feishu.say(/(?:\w{4}-){2}\w{4}/.exec(pairing.screen)[0]);
  assert.equal(await pairing.ended, 0);
  await feishu.link.push('im.chat.member.bot.added_v1', {
    chat_id: GROUP,
    name: 'Book club',
    operator_id: { open_id: OWNER },
  });
  assert.equal((await json(['channels', 'chat', `feishu:${GROUP}`, '--admit'])).admitted, true);
  assert.match(
    (await run(['channels'])).stdout,
    new RegExp(`feishu +Connected.*${chatWith(OWNER)} +your own chat`, 's'),
  );

  const key = 'typed-on-the-terminal';
  claude.reply({ calls: [{ name: 'set_up', input: { action: 'key', name: 'brave' } }] }, 'It is stored.');
  await feishu.say('Add my Brave key');
  await feishu.next(/yabby approvals/);
  assert.match((await run(['approvals'])).stdout, /Set up the Brave Search key/);
  const [{ sessionKey }] = await json(['approvals']);
  assert.deepEqual(await json(['approvals', 'another']), []);
  const approving = startOnTerminal(t, ['approvals', sessionKey], computer);
  await approving.shows(`In the conversation ${sessionKey}`);
  await approving.shows('Your answer');
  approving.type('y\r');
  await approving.shows('not shown');
  approving.type(`${key}\r`);
  assert.equal(await approving.ended, 0);
  await feishu.next(/^It is stored\.$/);
  assert.ok(![approving.screen, claude.rawRequests, JSON.stringify(feishu.messages)].join().includes(key));
  assert.match(filesHolding(computer.env.YABBY_HOME, key).join(), /^[^,]*secrets[^,]*$/);
});

test('a server that is killed before its ack arrives and its reply is ready answers once when it is back', async (t) => {
  const [computer, feishu] = await Promise.all([setUpComputer(t), startFeishu(t)]);
  const server = await computer.serve();
  await pairFeishu(await openSocket(server), feishu);
  computer.claude.reply({ text: 'Half a', hang: true }, 'Whole.');
  feishu.link.losesAcks = true;
  const acknowledged = feishu.say('Hello');
  await until(() => computer.claude.requests.length === 1);
  await server.stop('SIGKILL');

  feishu.link.losesAcks = false;
  await computer.serve();
  await Promise.all([acknowledged, feishu.next(/^Whole\.$/)]);
  await feishu.say('/help');
  await feishu.next(/^\/stop/m);
  assert.equal(computer.claude.requests.length, 2);
  assert.equal(feishu.shown().filter(({ text }) => /Whole/.test(text)).length, 1);
});
