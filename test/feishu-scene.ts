import { setTimeout } from 'node:timers/promises';
import { APP, chatWith, GROUP, OWNER, startFeishu } from './feishu-server.ts';
import { until } from './until.ts';
import { startYabby } from './yabby.ts';

export const MAIN = `feishu:${chatWith(OWNER)}`;

export const feishuState = async (yabby) => (await yabby.call('channels.list')).find(({ name }) => name === 'feishu');

export const whenFeishu = (yabby, state) => until(async () => (await feishuState(yabby)).state === state);

/** Sets the stand-in up as a user would, and pairs its owner. */
export async function pairFeishu(yabby, feishu, server = feishu.url) {
  await yabby.call('settings.update', { secretStore: 'file' });
  await yabby.call('channels.save', { name: 'feishu', appId: APP.appId, secret: APP.appSecret, server });
  await feishu.say((await yabby.call('channels.pair', { name: 'feishu' })).code);
  await feishu.next(/^Paired/);
}

/** Yabby with a paired Feishu. Its waits are a tenth as long. */
export async function startWithFeishu(t, options) {
  const clock = { now: Date.now, sleep: (ms, signal) => setTimeout(ms / 10, undefined, { signal }) };
  const yabby = await startYabby(t, { clock, ...options });
  const feishu = await startFeishu(t);
  await pairFeishu(yabby, feishu);
  return { yabby, feishu };
}

export async function admitGroup(feishu) {
  await feishu.link.push('im.chat.member.bot.added_v1', {
    chat_id: GROUP,
    name: 'Book club',
    operator_id: { open_id: OWNER },
  });
  await feishu.press(await feishu.next(/Answer in the group “Book club”/), 'Admit');
}
