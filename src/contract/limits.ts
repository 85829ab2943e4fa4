const MIB = 1024 * 1024;

/** What a client may send. Every interface refuses more, by name. */
export const LIMITS = {
  frameBytes: 48 * MIB,
  messageChars: 1_000_000,
  attachments: 20,
  /** All the files of one message together. */
  attachmentBytes: 32 * MIB,
  /** A model is shown an image up to this size, which is 5 MiB as base64. A larger one is attached as a plain file. */
  imageBytes: 3.75 * MIB,
  imagePixels: 8000,
  queuedMessages: 100,
} as const;
