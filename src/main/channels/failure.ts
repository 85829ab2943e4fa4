import { CHANNELS, type ChannelName } from '../../contract/channels.ts';
import { YabbyError } from '../../contract/errors.ts';
import { causeOf } from '../tools/web/responses.ts';
import { ChannelError } from './channel.ts';

/** Whatever a channel threw, in words for the user. */
export function failureOf(name: ChannelName, error: unknown): YabbyError {
  if (error instanceof ChannelError) {
    return new YabbyError(error.kind === 'unauthorized' ? 'bad_key' : 'failed', error.message);
  }
  if (error instanceof YabbyError && error.code !== 'failed') return error;
  return new YabbyError('failed', `${CHANNELS[name].label} did not answer: ${causeOf(error).replace(/\.$/, '')}.`);
}
