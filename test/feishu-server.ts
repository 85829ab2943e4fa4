import { randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { readMessage, readUpload, refusal } from './feishu/rules.ts';
import { longConnection } from './feishu/socket.ts';
import { until } from './until.ts';
import { startServer } from './web-servers.ts';

export const APP = { appId: 'cli_0123456789abcdef', appSecret: 'dummy-feishu-app-secret' };
export const [BOT, OWNER, STRANGER] = ['ou_bot', 'ou_owner', 'ou_stranger'];
export const GROUP = 'oc_group';
const NAMES = { [BOT]: 'Yabby', [OWNER]: 'Owner', [STRANGER]: 'Stranger' };
const MESSAGES_A_SECOND = 5;

const newId = (prefix) => `${prefix}${randomBytes(12).toString('hex')}`;
export const chatWith = (person) => `oc_with_${person}`;

/**
 * Feishu on loopback, with the limits, errors and tokens that its documentation gives.
 *
 *     await feishu.say('Hello', { from: STRANGER, chat: GROUP, mention: true });   // resolves at the ack
 *     const card = await feishu.next(/Allow once/);     // the first message of the bot's that has not been taken
 *     await feishu.press(card, 'Allow once');
 *     feishu.failOnce(/POST .*messages$/, { afterwards: 'drop' });   // or { status, code, msg, headers }
 */
export async function startFeishu(t) {
  const link = longConnection();
  const tokens = new Set();
  const [uploads, resources, byUuid, recent] = [new Map(), new Map(), new Map(), new Map()];
  const chats = new Set([GROUP]);
  const faults = [];
  const taken = new Set();

  function limit(key) {
    const times = (recent.get(key) ?? []).filter((at) => at > Date.now() - 1000);
    if (times.length >= MESSAGES_A_SECOND) throw refusal(230020, 'This operation triggers the frequency limit.');
    recent.set(key, [...times, Date.now()]);
  }
  function own(id) {
    const message = feishu.messages.find((each) => each.id === id);
    if (!message) throw refusal(230001, 'Your request contains an invalid request parameter, ext=invalid message_id.');
    if (message.isRecalled) throw refusal(230011, 'The message was withdrawn.');
    return message;
  }
  function post(chat, { msg_type: type, content, uuid }, replyTo) {
    if (uuid?.length > 50) throw refusal(99992402, 'field validation failed');
    if (!chats.has(chat)) throw refusal(230002, 'Bot/User can NOT be out of the chat.');
    if (byUuid.has(uuid)) return { data: { message_id: byUuid.get(uuid) } };
    const seen = readMessage(type, content, uploads, feishu.mostTables);
    limit(chat);
    const id = newId('om_');
    feishu.messages.push({ id, chat, replyTo, ...seen, versions: [seen] });
    if (uuid) byUuid.set(uuid, id);
    return { data: { message_id: id } };
  }
  async function upload({ form }, kind) {
    const key = newId(kind === 'images' ? 'img_v3_' : 'file_v3_');
    uploads.set(key, await readUpload(await form(), kind === 'images'));
    return { data: kind === 'images' ? { image_key: key } : { file_key: key } };
  }
  const isApp = (id, secret) => id === APP.appId && secret === feishu.appSecret;

  const routes = {
    'POST /callback/ws/endpoint': async ({ json }) => {
      const { AppID, AppSecret } = await json();
      if (!isApp(AppID, AppSecret)) return { code: 1000040345, msg: 'app_id or app_secret is invalid', data: {} };
      return { data: link.invite(feishu.socketOrigin) };
    },
    'POST /open-apis/auth/v3/tenant_access_token/internal': async ({ json }) => {
      const { app_id, app_secret } = await json();
      if (!isApp(app_id, app_secret)) return { code: 10014, msg: 'app secret invalid' };
      tokens.add(newId('t-'));
      feishu.issued.push([...tokens].at(-1));
      return { tenant_access_token: feishu.issued.at(-1), expire: 7200 };
    },
    'GET /open-apis/bot/v3/info': () => ({ bot: { activate_status: 2, app_name: NAMES[BOT], open_id: BOT } }),
    'GET /open-apis/im/v1/chats/(\\w+)': (_, chat) => ({ data: { name: chat === GROUP ? 'Book club' : '' } }),
    'GET /open-apis/im/v1/chats/\\w+/members': () => ({
      data: { items: [OWNER, STRANGER].map((id) => ({ member_id: id, name: NAMES[id] })), has_more: false },
    }),
    'POST /open-apis/im/v1/(images|files)': upload,
    'GET /open-apis/im/v1/messages/(\\w+)/resources/(\\w+)': ({ query }, id, key) => {
      const bytes = resources.get(`${id} ${key}`);
      if (!bytes || query.get('type') !== (key.startsWith('img') ? 'image' : 'file'))
        throw refusal(234003, 'File not in msg.');
      return bytes;
    },
    'POST /open-apis/im/v1/messages': async ({ json, query }) => {
      const body = await json();
      if (query.get('receive_id_type') !== 'chat_id') throw refusal(99992402, 'field validation failed');
      return post(body.receive_id, body);
    },
    'POST /open-apis/im/v1/messages/(\\w+)/reply': async ({ json }, id) => {
      if (!feishu.said.has(id)) throw refusal(230011, 'The message was withdrawn.');
      return post(feishu.said.get(id).chat_id, await json(), id);
    },
    'GET /open-apis/im/v1/messages/(\\w+)': (_, id) => {
      const itemOf = ({ message_id, message_type, content }) => ({
        message_id,
        msg_type: message_type,
        body: { content },
      });
      const found = [feishu.said.get(id), ...[...feishu.said.values()].filter(({ upper }) => upper === id)];
      return {
        data: {
          items: found[0]
            ? found.map(itemOf)
            : [{ message_id: own(id).id, msg_type: 'interactive', sender: { id: APP.appId } }],
        },
      };
    },
    'DELETE /open-apis/im/v1/messages/(\\w+)': (_, id) => {
      own(id).isRecalled = true;
      return {};
    },
    'PATCH /open-apis/im/v1/messages/(\\w+)': async ({ json }, id) => {
      const message = own(id);
      if (!message.isShared) throw refusal(230001, 'This message is NOT a card.');
      const seen = readMessage('interactive', (await json()).content, uploads, feishu.mostTables);
      limit(id);
      Object.assign(message, seen).versions.push(seen);
      return {};
    },
  };

  async function answer(request, line, query) {
    const body = new Response(await buffer(request), {
      headers: { 'content-type': request.headers['content-type'] ?? '' },
    });
    const route = Object.keys(routes).find((pattern) => new RegExp(`^${pattern}$`).test(line));
    if (!route) throw refusal(404, '404 page not found', 404);
    if (/open-apis\/(?!auth)/.test(line)) {
      const token = request.headers.authorization?.replace('Bearer ', '');
      if (!token) throw refusal(99991661, 'Missing access token for authorization.');
      if (!tokens.has(token)) throw refusal(99991663, 'Invalid access token for authorization.');
    }
    const [, ...parts] = new RegExp(route).exec(line);
    return routes[route]({ query, json: () => body.json(), form: () => body.formData() }, ...parts);
  }

  async function handle(request, response) {
    const { pathname, searchParams } = new URL(request.url, 'http://host');
    const line = `${request.method} ${pathname}`;
    feishu.requests.push(line);
    const at = faults.findIndex(({ pattern }) => pattern.test(line));
    const fault = at < 0 ? undefined : faults[at].stays ? faults[at] : faults.splice(at, 1)[0];
    const send = (status, value, headers) =>
      void response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
    try {
      if (fault?.code) throw refusal(fault.code, fault.msg, fault.status, fault.headers);
      const result = await answer(request, line, searchParams);
      if (fault?.afterwards === 'drop') request.socket.destroy();
      else if (fault?.afterwards === 'hang') return;
      else if (Buffer.isBuffer(result))
        response.writeHead(200, { 'content-type': 'application/octet-stream' }).end(result);
      else send(200, { code: 0, msg: 'success', ...result });
    } catch (error) {
      feishu.refusals.push(error.refusal?.code ?? error.message);
      send(error.status ?? 400, error.refusal ?? { code: 9499, msg: 'Bad Request' }, error.headers);
    }
  }

  const server = await startServer(t, handle);
  server.server.on('upgrade', link.upgrade);
  const feishu = {
    ...{ url: server.url, socketOrigin: `ws://${server.host}`, link, handle, appSecret: APP.appSecret },
    ...{ messages: [], requests: [], refusals: [], issued: [], said: new Map() },
    expireTokens: () => tokens.clear(),
    failOnce: (pattern, fault) => faults.push({ pattern, ...fault }),
    failAlways: (pattern, fault) => faults.push({ pattern, ...fault, stays: true }),
    mend: () => faults.splice(0),
    /** What people can see in a chat. */
    shown: (chat = chatWith(OWNER)) => feishu.messages.filter((each) => each.chat === chat && !each.isRecalled),

    /** `content` is text, or the content of a message of this `type`, whose keys name `files`. */
    say(content, { from = OWNER, chat = chatWith(from), type = 'text', id = newId('om_'), files = {}, ...more } = {}) {
      chats.add(chat);
      for (const [key, bytes] of Object.entries(files)) resources.set(`${id} ${key}`, Buffer.from(bytes));
      const named = more.mentions ?? (more.mention ? [BOT] : []);
      const text = `${more.mention ? '@_user_1 ' : ''}${content}`;
      feishu.said.set(id, {
        ...{ message_id: id, chat_id: chat, chat_type: chat === chatWith(from) ? 'p2p' : 'group', message_type: type },
        ...{
          parent_id: more.answers,
          upper: more.within,
          content: JSON.stringify(typeof content === 'string' ? { text } : content),
        },
        mentions: named.map((who, at) => ({ key: `@_user_${at + 1}`, id: { open_id: who }, name: NAMES[who] })),
      });
      const sender = { sender_id: { open_id: from }, sender_type: more.senderType ?? 'user' };
      return more.unheard ? id : link.push('im.message.receive_v1', { sender, message: feishu.said.get(id) });
    },
    press: ({ id, chat, versions }, label, from = OWNER) =>
      link.push(
        'card.action.trigger',
        {
          operator: { open_id: from },
          action: { tag: 'button', value: versions[0].buttons.find((button) => button.label === label).value },
          context: { open_message_id: id, open_chat_id: chat },
        },
        { once: true },
      ),
    async next(pattern = /(?:)/) {
      const fits = (message) =>
        !taken.has(message) && !message.isRecalled && pattern.test(message.file?.name ?? message.text);
      const message = await until(() => feishu.messages.find(fits)).catch(() => {
        throw new Error(`${pattern} never came. Feishu shows:\n${feishu.messages.map(({ text }) => text).join('\n')}`);
      });
      taken.add(message);
      return message;
    },
  };
  return feishu;
}
