// The Bot API's limits and errors, from its reference and its FAQ.

export class Refusal extends Error {
  constructor(code, description, parameters) {
    super(description);
    Object.assign(this, { code, parameters });
  }
}

export function demand(holds, problem) {
  if (!holds) throw new Refusal(400, `Bad Request: ${problem}`);
}

const STYLES = ['bold', 'italic', 'strikethrough'];
const isCode = ({ type }) => type === 'code' || type === 'pre';
const endOf = ({ offset, length }) => offset + length;

/** Telegram drops entities that break these rules, in silence. Here that is an error, so that a test notices. */
function checkEntities(text, entities) {
  demand(entities.length <= 100, 'too many entities');
  for (const entity of entities) {
    demand([...STYLES, 'code', 'pre', 'text_link'].includes(entity.type), "can't parse MessageEntity");
    demand(entity.offset >= 0 && entity.length > 0 && endOf(entity) <= text.length, 'entity ends after the text');
    demand(text.slice(entity.offset, endOf(entity)).isWellFormed(), 'entity is in a middle of a UTF-16 symbol');
    if (entity.url)
      demand(/^https?:\/\/[^/]+\.[^/]/.test(entity.url), `entity URL '${entity.url}' is invalid: Wrong HTTP URL`);
    const overlapping = entities.filter(
      (other) => other !== entity && other.offset < endOf(entity) && entity.offset < endOf(other),
    );
    demand(!isCode(entity) || overlapping.length === 0, 'code cannot overlap another entity');
  }
}

export function checkText(
  { text = '', entities = [], parse_mode: mode, reply_markup: markup },
  { mayBeEmpty = false } = {},
) {
  demand(mayBeEmpty || text.trim(), 'message text is empty');
  demand(text.length <= 4096, 'message is too long');
  demand(text.isWellFormed(), 'strings must be encoded in UTF-8');
  demand(!mode, 'this stand-in parses no markup');
  checkEntities(text, entities);
  const buttons = markup?.inline_keyboard.flat() ?? [];
  demand(buttons.length <= 100, 'REPLY_MARKUP_TOO_LONG');
  for (const { callback_data: data } of buttons) demand(data && Buffer.byteLength(data) <= 64, 'BUTTON_DATA_INVALID');
}

export function checkUpload(kind, file) {
  demand(file?.bytes.length > 0, 'file must be non-empty');
  if (file.bytes.length > (kind === 'photo' ? 10 : 50) * 2 ** 20) throw new Refusal(413, 'Request Entity Too Large');
  const isImage = /^(?:\x89PNG|\xff\xd8|RIFF)/.test(file.bytes.toString('latin1', 0, 4));
  demand(kind !== 'photo' || isImage, 'IMAGE_PROCESS_FAILED');
}

/** One message a second to a person and 20 a minute to a group, after a short burst. */
export function floodControl() {
  const buckets = new Map();
  return (chatId) => {
    const perSecond = chatId < 0 ? 1 / 3 : 1;
    const { left = 20, at = Date.now() } = buckets.get(chatId) ?? {};
    const now = Math.min(20, left + ((Date.now() - at) / 1000) * perSecond);
    const wait = Math.ceil((1 - now) / perSecond);
    if (now < 1) throw new Refusal(429, `Too Many Requests: retry after ${wait}`, { retry_after: wait });
    buckets.set(chatId, { left: now - 1, at: Date.now() });
  };
}

/** JSON, or a form whose `attach://` fields name its files. */
export function parseBody(type, body) {
  const boundary = /boundary=(.+)/.exec(type)?.[1];
  if (!boundary) return JSON.parse(body.toString() || '{}');
  const fields = {};
  for (const part of body.toString('latin1').split(`--${boundary}`).slice(1, -1)) {
    const split = part.indexOf('\r\n\r\n');
    const head = Buffer.from(part.slice(0, split), 'latin1').toString();
    const bytes = Buffer.from(part.slice(split + 4, -2), 'latin1');
    const [, quoted, bare] = /filename=(?:"([^"]*)"|([^;\r]*))/.exec(head) ?? [];
    const name = quoted ?? bare;
    fields[/name="([^"]+)"/.exec(head)[1]] = name
      ? { name, bytes }
      : /^[{\d-]/.test(bytes)
        ? JSON.parse(bytes)
        : String(bytes);
  }
  for (const [name, value] of Object.entries(fields)) {
    if (String(value).startsWith('attach://')) fields[name] = fields[value.slice('attach://'.length)];
  }
  return fields;
}
