import type { ChannelState } from '../../contract/channels.ts';

const TONES = { off: 'soft', connecting: 'soft', connected: 'good', retrying: 'warning', failed: 'danger' };

export const toneOf = ({ state, owner }: ChannelState) =>
  state === 'connected' && owner === null ? 'warning' : TONES[state];
