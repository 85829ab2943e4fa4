import type { Attachment } from '../../contract/conversation.ts';
import { context } from '../agent/briefing.ts';
import type { ConversationFiles } from '../journal/conversation-files.ts';
import type { ContextBlock, ImageBlock } from '../journal/history.ts';
import { inspectImage, type Picture } from '../system/image.ts';

export interface SentFile {
  name: string;
  bytes: Buffer;
}

export interface Upload extends SentFile {
  picture: Picture | null;
}

export interface Attached {
  attachments: Attachment[];
  blocks: (ContextBlock | ImageBlock)[];
}

export const inspected = (files: SentFile[]): Promise<Upload[]> =>
  Promise.all(files.map(async (file) => ({ ...file, picture: await inspectImage(file.bytes) })));

/** Each file is copied to the scratch folder, where tools reach it. The model is also shown the pictures. */
export function attach(files: ConversationFiles, conversationId: number, uploads: Upload[]): Attached {
  const attachments: Attached['attachments'] = [];
  const blocks: Attached['blocks'] = [];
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
