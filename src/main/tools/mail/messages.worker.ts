import { isUtf8 } from 'node:buffer';
import path from 'node:path';
import MailComposer from 'nodemailer/lib/mail-composer';
import { encodeWord } from 'nodemailer/lib/mime-funcs';
import PostalMime, { type Address, type Email } from 'postal-mime';
import type { Letter } from '../../../contract/mail.ts';

const MOST_TAGS = 100_000;
const MOST_REFERENCES = 20;

const oneLine = (text = '') => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

const people = (addresses: (Address | undefined)[] = []): string =>
  addresses
    .flatMap((each) => each?.group ?? each ?? [])
    .map(({ name, address }) => oneLine(name ? `${name} <${address}>` : address))
    .join(', ');

/** A subject is too short for its encoding to be guessed, but Chinese shows in its pairs of high bytes. */
function charsetOf(part: Buffer, declared: string | undefined): string | undefined {
  if (declared && !/utf|ascii/i.test(declared)) return declared;
  const isPaired =
    part.length < 2000 && !/[\x80-\xff]/.test(part.toString('latin1').replace(/[\xa1-\xf7][\xa1-\xfe]/g, ''));
  return isPaired ? 'gbk' : undefined;
}

async function parse(source: Uint8Array): Promise<Email> {
  const bytes = Buffer.from(source.buffer, source.byteOffset, source.length);
  if (isUtf8(bytes)) return PostalMime.parse(bytes);
  // Older programs put their own encoding straight into the headers, and some never say which it is.
  const end = /\r?\n\r?\n/.exec(bytes.toString('latin1', 0, 2 ** 20))?.index ?? bytes.length;
  const declared = /charset="?([\w-]+)/i.exec(bytes.toString('latin1', 0, 2 ** 20))?.[1];
  const { decodePage } = await import('../web/charset.ts');
  const mend = async (part: Buffer) =>
    isUtf8(part) ? part : Buffer.from(await decodePage(part, charsetOf(part, declared), false));
  if (!declared) return PostalMime.parse(await mend(bytes));
  return PostalMime.parse(Buffer.concat([await mend(bytes.subarray(0, end)), bytes.subarray(end)]));
}

const headersOf = (mail: Email) => ({
  From: people([mail.from]),
  'Reply-To': people(mail.replyTo),
  To: people(mail.to),
  Cc: people(mail.cc),
  Date: oneLine(mail.headers.find(({ key }) => key === 'date')?.value),
  Subject: oneLine(mail.subject),
});

export const readHeaders = (sources: Uint8Array[]) =>
  Promise.all(sources.map(async (source) => headersOf(await parse(source))));

/** The HTML is what a person sees of a mail. Its plain twin often says only "view this in a browser". */
async function bodyOf({ html, text = '' }: Email): Promise<string> {
  if (!html) return text.trim();
  const [{ parseHtml }, { toMarkdown }] = await Promise.all([import('../web/html.ts'), import('../web/markdown.ts')]);
  const start = html.split('<', MOST_TAGS + 1).join('<');
  const { body } = parseHtml(start);
  for (const element of body.querySelectorAll('script, style, title, template, [hidden]')) element.remove();
  const cut = start.length < html.length ? '\n\n[The rest is left out: the mail is too long.]' : '';
  return (toMarkdown(body) || text.trim()) + cut;
}

export async function readMail(source: Uint8Array) {
  const mail = await parse(source);
  const attachments = mail.attachments.map(({ filename, mimeType, content }) => ({
    name: oneLine(filename ?? '') || 'unnamed',
    type: oneLine(mimeType),
    bytes: (content as ArrayBuffer).byteLength,
  }));
  const body = await bodyOf(mail).catch((error) => {
    return `[Its HTML cannot be read: ${error.message}.]\n\n${mail.text ?? ''}`;
  });
  return { headers: headersOf(mail), body, attachments };
}

export async function readAttachment({ source, place }: { source: Uint8Array; place: number }) {
  const content = (await parse(source)).attachments[place]?.content;
  return content && new Uint8Array(content as ArrayBuffer);
}

interface Draft {
  letter: Letter;
  name: string;
  contents: Uint8Array[];
  /** The headers of the mail that it answers. */
  original: Uint8Array | undefined;
}

export async function compose({ letter, name, contents, original }: Draft) {
  const { from, to, cc, subject, body, attachments } = letter;
  const idsIn = (header = '') => header.match(/<[!-;=?-~]{1,250}>/g) ?? [];
  const answered = original && (await parse(original));
  const [inReplyTo] = idsIn(answered?.messageId);
  const root = new MailComposer({
    ...{ from: { name, address: from }, to, cc, text: body || '\n', inReplyTo },
    // A subject that looks encoded would be decoded on arrival, into something that the user never saw.
    subject: subject.includes('=?') ? encodeWord(subject, 'B', 52) : subject,
    references: [...idsIn(answered?.references ?? answered?.inReplyTo), ...(inReplyTo ? [inReplyTo] : [])].slice(
      -MOST_REFERENCES,
    ),
    attachments: attachments.map((file, at) => ({
      filename: path.basename(file.path),
      content: Buffer.from(contents[at] as Uint8Array),
      contentTransferEncoding: 'base64',
      contentDisposition: 'attachment',
    })),
  }).compile();
  return { messageId: root.messageId(), message: (await root.build()) as Uint8Array };
}
