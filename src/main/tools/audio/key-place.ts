import { PRESETS } from '../../../contract/providers.ts';
import type { KeyPlace } from '../../secrets/secrets.ts';

/** A stored key is filed under its address, and OpenAI's usual variable serves only OpenAI. */
export const keyPlaceOf = (baseUrl: string): KeyPlace => ({
  name: `audio ${baseUrl}`,
  variable: baseUrl === PRESETS.openai.baseUrl ? 'OPENAI_API_KEY' : 'YABBY_AUDIO_API_KEY',
});
