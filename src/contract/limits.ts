const MIB = 1024 * 1024;

/** What a client may send. Every interface refuses more, by name. */
export const LIMITS = {
  frameBytes: 48 * MIB,
  messageChars: 1_000_000,
  attachments: 20,
  /** All the files of one message together. */
  attachmentBytes: 32 * MIB,
  imageBytes: 5 * MIB,
  queuedMessages: 100,
} as const;
