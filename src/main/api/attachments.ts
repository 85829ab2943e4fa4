import type { Attachment } from '../../contract/conversation.ts';
import { YabbyError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { context } from '../agent/briefing.ts';
import type { ConversationFiles } from '../journal/conversation-files.ts';
import type { ContextBlock, ImageBlock } from '../journal/history.ts';
import { inspectImage, type Picture } from '../system/image.ts';

interface Upload {
  name: string;
  bytes: Buffer;
  picture: Picture | null;
}

export async function readUploads(sent: { name: string; base64: string }[]): Promise<Upload[]> {
  if (sent.reduce((sum, { base64 }) => sum + Buffer.byteLength(base64, 'base64'), 0) > LIMITS.attachmentBytes) {
    const most = `${LIMITS.attachmentBytes / 2 ** 20} MiB`;
    throw new YabbyError(
      'too_large',
      `The attached files come to over ${most}. Grant their folder, and name them instead.`,
    );
  }
  const reading = sent.map(async ({ name, base64 }) => {
    const bytes = Buffer.from(base64, 'base64');
    if (bytes.length !== Buffer.byteLength(base64, 'base64'))
      throw new YabbyError('bad_request', `${name} is not sent as plain base64.`);
    return { name, bytes, picture: await inspectImage(bytes) };
  });
  return Promise.all(reading);
}

/** Each file is copied to the scratch folder, where tools reach it. The model is also shown the pictures. */
export function attach(files: ConversationFiles, conversationId: number, uploads: Upload[]) {
  const attachments: Attachment[] = [];
  const blocks: (ContextBlock | ImageBlock)[] = [];
  for (const { name, bytes, picture } of uploads) {
    const file = files.saveAttachment(conversationId, name, bytes);
    const image =
      picture && 'mediaType' in picture ? files.saveImage(conversationId, picture.mediaType, bytes) : undefined;
    const unseen = picture && 'problem' in picture ? ` You cannot see this image, because it ${picture.problem}.` : '';
    attachments.push({ name, bytes: bytes.length, image: image?.image });
    blocks.push(
      { ...context(`The user attached a file. A copy is at ${file}${unseen}`), attached: true },
      ...(image ? [image] : []),
    );
  }
  return { attachments, blocks };
}
