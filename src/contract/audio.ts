import { z } from 'zod';
import { returns } from './returns.ts';
import type { SecretSource } from './status.ts';

const path = z.string().trim().min(1).max(4096);

export const transcriber = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('whisper'), program: path.default('whisper-cli'), model: path }),
  z.strictObject({
    kind: z.literal('endpoint'),
    baseUrl: z.url({ protocol: /^https?$/ }).max(2000),
    model: z.string().trim().min(1).max(160),
    /** The user's word that it runs on their own hardware. An address cannot show that: it may be a relay. */
    local: z.boolean().default(false),
    /** What a cloud service counts as toward the spending cap. */
    dollarsPerMinute: z.number().min(0).max(100).default(0.006),
  }),
]);

export type Transcriber = z.output<typeof transcriber>;

export interface AudioState {
  transcriber: Transcriber | null;
  keySource: SecretSource | null;
  hasFfmpeg: boolean;
}

export const audioMethods = {
  'audio.get': returns<AudioState>()({}),
  /** Null switches transcription off. A stored key never follows to a new address. */
  'audio.save': returns<AudioState>()({
    transcriber: transcriber.nullable(),
    key: z.string().trim().min(8).max(2000).optional(),
  }),
};
