import { z } from 'zod';
import { fromJson } from '../../system/parse-as-meant.ts';
import type { RemoteFile } from '../channel.ts';

const text = z.string().optional().catch(undefined);
const keys = { image_key: text, file_key: text, file_name: text };
const element = z.object({
  tag: text,
  text,
  href: text,
  user_id: text,
  user_name: text,
  language: text,
  emoji_type: text,
  ...keys,
});
const content = z.object({
  text,
  title: text,
  name: text,
  latitude: text,
  longitude: text,
  content: z.array(z.array(element)).catch([]),
  ...keys,
});

export interface Written {
  id: string;
  type: string;
  /** JSON, whose shape depends on the type. */
  content: string;
  /** What stands for each placeholder, such as `@_user_1`. */
  mentions: Map<string, string>;
}

/** A message's words as Markdown, and its files. */
export function readContent({ id, type, content: json, mentions }: Written): { text: string; files: RemoteFile[] } {
  const body = content.safeParse(fromJson(json)).data ?? content.parse({});
  const files: RemoteFile[] = [];
  const attach = (kind: 'image' | 'file', key: string | undefined, name: string, voice?: true) => {
    const route = `${encodeURIComponent(id)}/resources/${encodeURIComponent(key ?? '')}?type=${kind}`;
    if (key) files.push({ id: route, name, voice });
    return '';
  };
  const imageName = () => `image-${files.length + 1}.jpg`;

  function inline({ tag, text = '', ...part }: z.infer<typeof element>): string {
    if (tag === 'a') return part.href && part.href !== text ? `[${text}](${part.href})` : text;
    if (tag === 'at') return mentions.get(part.user_id ?? '') ?? `@${part.user_name ?? 'all'}`;
    if (tag === 'img') return attach('image', part.image_key, imageName());
    if (tag === 'media') return attach('file', part.file_key, 'video.mp4');
    if (tag === 'code_block') return `\`\`\`${part.language?.toLowerCase() ?? ''}\n${text.trimEnd()}\n\`\`\``;
    if (tag === 'emotion') return `[${part.emoji_type}]`;
    return tag === 'hr' ? '---' : text;
  }

  const readers: Record<string, () => string> = {
    text: () =>
      (body.text ?? '').replace(/@_(?:user_\d+|all)/g, (key) => mentions.get(key) ?? key.replace('@_all', '@all')),
    post: () => [body.title, ...body.content.map((line) => line.map(inline).join(''))].join('\n'),
    image: () => attach('image', body.image_key, imageName()),
    file: () => attach('file', body.file_key, body.file_name || 'file'),
    media: () => attach('file', body.file_key, body.file_name || 'video.mp4'),
    audio: () => attach('file', body.file_key, 'voice.ogg', true),
    location: () => `[Location: ${body.name} (${body.latitude}, ${body.longitude})]`,
    merge_forward: () => '[Forwarded messages]',
    sticker: () => '[A sticker]',
  };
  const read = Object.hasOwn(readers, type) ? readers[type]?.() : undefined;
  return { text: (read ?? `[A message of the type "${type}", which Yabby cannot read]`).trim(), files };
}
