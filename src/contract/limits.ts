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

export const ITEM_LIMITS = { items: 200, characters: 2000 };

export const MEMORY_LIMITS = {
  textChars: 4000,
  instructionChars: 20_000,
  /** Rows that wait for the owner's yes. */
  unconfirmed: 200,
  /** A group's memories need no yes, so its members must not be able to add them without end. */
  ofGroup: 1000,
  importFiles: 5000,
  importBytes: 16 * 1024 * 1024,
  importRows: 20_000,
} as const;
