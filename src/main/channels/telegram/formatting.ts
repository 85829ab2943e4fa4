import type { MessageEntity } from 'grammy/types';
import type { Nodes, Table } from 'mdast';
import { parseMarkdown, safely } from '../../../office/writing/markdown.ts';
import { characterBoundary } from '../../system/shorten.ts';
import type { Card } from '../channel.ts';

export const MESSAGE_CHARS = 4096;
/** Some Markdown takes the parser quadratic time. Up to this length, that is too little to stall the main thread. */
export const QUICK_CHARS = 2000;
/** Telegram ignores any more in one message. */
const MESSAGE_ENTITIES = 100;
/** A phone shows about this many characters of code on a line. */
const TABLE_COLUMNS = 40;

/** Text with entities needs no escaping, so there is nothing that Telegram could fail to parse. */
export interface Formatted {
  text: string;
  entities: MessageEntity[];
}

interface Look {
  bold?: boolean;
  italic?: boolean;
  strikethrough?: boolean;
  link?: string;
  code?: boolean;
  language?: string;
}

type Span = Look & { text: string };

const joined = (parts: Span[][], between: string): Span[] =>
  parts.filter((part) => part.length > 0).flatMap((part, at) => (at > 0 ? [{ text: between }, ...part] : part));

const plain = (spans: Span[]) => spans.map(({ text }) => text).join('');

/** Lined up where it fits a phone, and otherwise one paragraph for each row. */
function tableOf({ children }: Table): Span[] {
  const rows = children.map((row) => row.children.map((cell) => spansOf(cell, {})));
  const [head = [], ...body] = rows;
  const widths = head.map((_, at) => rows.reduce((most, row) => Math.max(most, plain(row[at] ?? []).length), 0));
  const isNarrow = widths.reduce((sum, width) => sum + width + 2, -2) <= TABLE_COLUMNS;
  if (body.length === 0 || (isNarrow && !rows.flat(2).some(({ link }) => link))) {
    const line = (row: Span[][]) => row.map((cell, at) => plain(cell).padEnd(widths[at] ?? 0)).join('  ');
    return [{ text: rows.map((row) => line(row).trimEnd()).join('\n'), language: '' }];
  }
  const field = (cell: Span[], at: number) => {
    const name = plain(head[at] ?? []);
    return name ? [{ text: `${name}: `, bold: at === 0 }, ...cell] : cell;
  };
  return joined(
    body.map((row) => joined(row.map(field), '\n')),
    '\n\n',
  );
}

function spansOf(node: Nodes, look: Look, indent = ''): Span[] {
  const inside = (more: Look = {}, deeper = indent) =>
    'children' in node ? node.children.map((child) => spansOf(child, { ...look, ...more }, deeper)) : [];
  switch (node.type) {
    case 'root':
      return joined(inside(), '\n\n');
    case 'blockquote':
      return [{ text: '> ' }, ...joined(inside({ italic: true }), '\n> ')];
    case 'list': {
      const items = inside({}, `${indent}    `);
      const marker = (at: number) => (node.ordered ? `${(node.start ?? 1) + at}.` : '•');
      return joined(
        items.map((item, at) => [{ text: `${indent}${marker(at)} ` }, ...item]),
        '\n',
      );
    }
    case 'listItem':
      return [{ text: node.checked == null ? '' : node.checked ? '☑ ' : '☐ ' }, ...joined(inside(), '\n')];
    case 'heading':
    case 'strong':
      return inside({ bold: true }).flat();
    case 'emphasis':
      return inside({ italic: true }).flat();
    case 'delete':
      return inside({ strikethrough: true }).flat();
    case 'link':
    case 'image': {
      const label = node.type === 'link' ? inside().flat() : [{ text: node.alt ?? '' }];
      const [words, link] = [plain(label), safely(node.url)];
      // Telegram links a bare address by itself.
      if (!words || node.url.replace(/^(?:mailto:|http:\/\/(?=www))/, '') === words)
        return [{ ...look, text: words || node.url }];
      return link?.startsWith('http') && new URL(link).hostname.includes('.')
        ? [{ ...look, text: words, link }]
        : [...label, { text: ` (${node.url})` }];
    }
    case 'inlineCode':
      return [{ text: node.value, code: true }];
    case 'code':
      return [{ text: node.value, language: node.lang ?? '' }];
    case 'table':
      return tableOf(node);
    case 'break':
      return [{ text: '\n' }];
    case 'thematicBreak':
      return [{ text: '———' }];
    case 'definition':
      return [{ text: `[${node.label}]: ${node.url}` }];
    case 'imageReference':
      return [{ text: `${node.alt} [${node.label}]` }];
    case 'linkReference':
      return [...inside().flat(), { text: ` [${node.label}]` }];
    case 'footnoteReference':
    case 'footnoteDefinition':
      return [{ text: `[${node.label}]${'children' in node ? ' ' : ''}` }, ...joined(inside(), '\n')];
    default:
      return 'value' in node ? [{ ...look, text: node.value }] : inside().flat();
  }
}

function entitiesOf({ text, link, code, language, ...look }: Span, offset: number): MessageEntity[] {
  const place = { offset, length: text.length };
  if (language !== undefined) return [{ ...place, type: 'pre', language: language.slice(0, 32) || undefined }];
  if (code) return [{ ...place, type: 'code' }];
  const styles = (['bold', 'italic', 'strikethrough'] as const).filter((type) => look[type]);
  return [
    ...(link ? [{ ...place, type: 'text_link', url: link } as const] : []),
    ...styles.map((type) => ({ ...place, type })),
  ];
}

function flattened(spans: Span[]): Formatted {
  let length = 0;
  const entities = spans.flatMap((span) => {
    length += span.text.length;
    return span.text.trim() ? entitiesOf(span, length - span.text.length) : [];
  });
  return { text: plain(spans), entities };
}

/** Markdown that shows nothing, or is nested too deeply to read, is sent as it was written. */
function formatted(markdown: string): Formatted {
  try {
    const whole = flattened(spansOf(parseMarkdown(markdown), {}));
    if (whole.text.trim()) return whole;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return { text: markdown, entities: [] };
}

/** Where a message that starts at `start` ends: after a paragraph, a line or a word, if one is in its second half. */
function cutAfter(text: string, start: number, limit: number): number {
  if (limit >= text.length) return text.length;
  const window = text.slice(start, limit);
  const found = ['\n\n', '\n', ' ', '。'].map((mark) => window.lastIndexOf(mark) + mark.length);
  const nice = found.find((at) => at > Math.max(window.length / 2, 2));
  return nice ? start + nice : characterBoundary(text, limit);
}

/** Markdown as messages that each fit. An image becomes a link. Formatting goes on across a cut. */
export const messagesOf = (markdown: string) => inMessages(formatted(markdown));

export function inMessages({ text, entities }: Formatted): Formatted[] {
  const messages: Formatted[] = [];
  for (let start = 0, first = 0; start < text.length; ) {
    for (let next = entities[first]; next && next.offset + next.length <= start; ) next = entities[++first];
    const oneTooMany = entities[first + MESSAGE_ENTITIES]?.offset ?? Infinity;
    const end = cutAfter(text, start, Math.min(start + MESSAGE_CHARS, oneTooMany));
    const within = entities.slice(first, first + MESSAGE_ENTITIES).flatMap((entity) => {
      const [from, to] = [Math.max(entity.offset, start), Math.min(entity.offset + entity.length, end)];
      return to > from ? [{ ...entity, offset: from - start, length: to - from }] : [];
    });
    if (text.slice(start, end).trim()) messages.push({ text: text.slice(start, end), entities: within });
    start = end;
  }
  return messages;
}

export const cardMessage = ({ title, text, exact }: Card): Formatted =>
  flattened(
    joined(
      [[{ text: title, bold: true }], text ? [{ text }] : [], exact ? [{ text: exact, language: '' }] : []],
      '\n\n',
    ),
  );
