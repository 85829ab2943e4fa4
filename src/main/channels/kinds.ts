import type { ChannelName } from '../../contract/channels.ts';
import { YabbyError } from '../../contract/errors.ts';
import type { Channel, Setup } from './channel.ts';

const missing = () => Promise.reject(new YabbyError('unsupported', 'This channel is not part of this build.'));

/** A service's library loads only once it is used. */
export const KINDS: Record<ChannelName, (setup: Setup) => Promise<Channel>> = {
  telegram: missing,
  feishu: async (setup) => new (await import('./feishu/feishu.ts')).Feishu(setup),
};
