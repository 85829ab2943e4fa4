import path from 'node:path';
import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import MailComposer from 'nodemailer/lib/mail-composer';
import { encodeWord } from 'nodemailer/lib/mime-funcs';
import type { Letter } from '../../../contract/mail.ts';

const CHUNK_BYTES = 64 * 1024;
const MOST_REFERENCES = 20;

/** Leaves the main thread free between pieces. */
export const inPieces = (bytes: Buffer) =>
  Readable.from(
    (async function* () {
      for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield setImmediate(bytes.subarray(at, at + CHUNK_BYTES));
    })(),
    { objectMode: false },
  );

interface Draft {
  letter: Letter;
  name: string;
  contents: Buffer[];
  /** The ids of the mails that lead to this one, ending with the one that it answers. */
  thread: string[];
}

export async function encode({ letter, name, contents, thread }: Draft) {
  const { from, to, cc, subject, body, attachments } = letter;
  const root = new MailComposer({
    ...{ from: { name, address: from }, to, cc, text: body || '\n' },
    ...{ inReplyTo: thread.at(-1), references: thread.slice(-MOST_REFERENCES) },
    // A subject that looks encoded would be decoded on arrival, into something that the user never saw.
    subject: subject.includes('=?') ? encodeWord(subject, 'B', 52) : subject,
    attachments: attachments.map((file, at) => ({
      filename: path.basename(file.path),
      content: inPieces(contents[at] as Buffer),
      contentTransferEncoding: 'base64',
      contentDisposition: 'attachment',
    })),
  }).compile();
  return { messageId: root.messageId(), message: await root.build() };
}
