import type { ChannelName } from '../../contract/channels.ts';
import type { Channel, Setup } from './channel.ts';

/** A service's library loads only once it is used. */
export const KINDS: Record<ChannelName, (setup: Setup) => Promise<Channel>> = {
  telegram: async (setup) => (await import('./telegram/telegram.ts')).telegram(setup),
  feishu: async (setup) => new (await import('./feishu/feishu.ts')).Feishu(setup),
};
