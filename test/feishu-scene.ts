import { hastyClock } from './channels.ts';
import { APP, chatWith, GROUP, OWNER, startFeishu } from './feishu-server.ts';
import { startYabby } from './yabby.ts';

export const MAIN = `feishu:${chatWith(OWNER)}`;

/** Sets the stand-in up as a user would, and pairs its owner. */
export async function pairFeishu(yabby, feishu, server = feishu.url) {
  await yabby.call('settings.update', { secretStore: 'file' });
  await yabby.call('channels.save', { name: 'feishu', appId: APP.appId, secret: APP.appSecret, server });
  await feishu.say((await yabby.call('channels.pair', { name: 'feishu' })).code);
  await feishu.next(/^Paired/);
}

/** Yabby with a paired Feishu. */
export async function startWithFeishu(t, options) {
  const yabby = await startYabby(t, { clock: hastyClock(), ...options });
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
