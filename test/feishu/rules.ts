import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';

const KB = 1024;
const MOST_BYTES = { text: 150 * KB, post: 30 * KB, interactive: 30 * KB };
const TABLES_IN_AN_ELEMENT = 4;
const MOST_ELEMENTS = 200;

export const refusal = (code, msg, status = 400, headers = {}) =>
  Object.assign(new Error(msg), { refusal: { code, msg }, status, headers });

const invalid = (what) => refusal(230001, `Your request contains an invalid request parameter, ext=${what}.`);
const badCard = (code, why) => refusal(230099, `Failed to create card content, ext=ErrCode: ${code}; ErrMsg: ${why}; `);

const within = (value) => (value && typeof value === 'object' ? [value, ...Object.values(value).flatMap(within)] : []);

/**
 * Refuses a message as Feishu would, or gives what people see of it: its `text` and `buttons`, whom it `mentions`, and
 * the addresses that get `previews`, which in a text or a post is any that a client can find.
 */
export function readMessage(type, content, uploads, mostTables = 5) {
  if (typeof content !== 'string') throw invalid('content is not a string in json format');
  if (Buffer.byteLength(JSON.stringify(content)) > (MOST_BYTES[type] ?? KB)) {
    throw refusal(230025, 'The length of the message content reaches its limit.');
  }
  const value = JSON.parse(content);
  const seen = { type, text: '', buttons: [], mentions: [], previews: [], links: [] };
  if (type === 'interactive') return readCard(value, seen, mostTables);
  if (type === 'text') {
    if (!value.text) throw invalid('text is empty');
    const mentions = value.text.match(/<\s*at\b[^>]*>/gi) ?? [];
    const previews = value.text.match(/(?:https?:\/\/|www\.)\S+|\b[a-z\d-]+\.(?:com|cn|test|org|net)\b\S*/gi) ?? [];
    return { ...seen, text: value.text, mentions, previews };
  }
  const file = uploads.get(type === 'image' ? value.image_key : value.file_key);
  if (!file) throw invalid('invalid key');
  if (type !== ({ image: 'image', opus: 'audio', mp4: 'media' }[file.kind] ?? 'file')) {
    throw refusal(230055, 'The type of file upload does not match the type of message being sent.');
  }
  return { ...seen, file };
}

function readCard(card, seen, mostTables) {
  if (card.schema !== '2.0') throw badCard(200621, 'parse card json err');
  const elements = within(card).filter((each) => each.tag);
  if (elements.length > MOST_ELEMENTS) throw badCard(11310, 'element exceeds the limit');
  const lines = [];
  let tables = 0;
  for (const element of elements) {
    if (element.tag === 'plain_text') lines.push(element.content);
    else if (element.tag === 'button') {
      const value = element.behaviors?.find(({ type }) => type === 'callback')?.value;
      if (typeof value !== 'object') throw badCard(200621, 'the value of a callback must be an object');
      seen.buttons.push({ label: element.text.content, value });
    } else if (element.tag === 'markdown') {
      const tree = fromMarkdown(element.content, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
      const nodes = (...types) => within(tree).filter((node) => types.includes(node.type));
      tables += nodes('table').length;
      if (tables > mostTables || nodes('table').length > TABLES_IN_AN_ELEMENT) {
        throw badCard(11310, 'card table number over limit; ErrorValue: table');
      }
      if (nodes('image', 'imageReference').length > 0) throw badCard(200570, 'card contains invalid image keys');
      // Its parser is not CommonMark's, so a tag counts wherever it stands, in code too.
      seen.mentions.push(...(element.content.match(/<\s*(?:at|person)\b[^>]*>/gi) ?? []));
      seen.links.push(...nodes('link').map(({ url }) => url));
      lines.push(textOf(tree));
    } else if (!['div', 'hr', 'column_set', 'column'].includes(element.tag)) {
      throw badCard(200861, `cards of schema V2 do not support the tag ${element.tag}`);
    }
  }
  return { ...seen, text: lines.join('\n'), isShared: card.config?.update_multi !== false };
}

const JOINS = { root: '\n\n', list: '\n', listItem: '\n', blockquote: '\n', table: '\n', tableRow: ' | ' };

/** A tag that Feishu does not know vanishes. */
const textOf = (node) =>
  node.type === 'html' ? '' : (node.value ?? node.children?.map(textOf).join(JOINS[node.type] ?? '') ?? '\n');

export async function readUpload(form, isImage) {
  const file = form.get(isImage ? 'image' : 'file');
  const kind = isImage ? form.get('image_type') === 'message' && 'image' : form.get('file_type');
  const name = isImage ? file?.name : form.get('file_name');
  if (!name || !file?.arrayBuffer || !['image', 'opus', 'mp4', 'pdf', 'doc', 'xls', 'ppt', 'stream'].includes(kind)) {
    throw refusal(234001, 'Invalid request param.');
  }
  if (file.size === 0) throw refusal(234010, "File's size can't be 0.");
  if (file.size > (isImage ? 10 : 30) * KB * KB) throw refusal(234006, 'The file size exceed the max value.');
  const bytes = Buffer.from(await file.arrayBuffer());
  if (isImage && !/^(?:.PNG|\xff\xd8|GIF8|RIFF|BM)/s.test(bytes.toString('latin1', 0, 4))) {
    throw refusal(234011, "Can't regonnize the image format.");
  }
  return { kind, name, bytes };
}
