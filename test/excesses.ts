// Too much, or too deep, by every way in. Each is `[the words that refuse it, the attempt]`.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { wordOf, zipOf } from './documents.ts';
import { endlessly } from './excess-scene.ts';
import { addServer, mcpOverHttp } from './mcp-servers.ts';
import { skillFile } from './skills.ts';
import { openSocket } from './socket.ts';
import { BOT_TOKEN } from './telegram-server.ts';
import { until } from './until.ts';
import { addTool } from './users-tools.ts';

const MIB = 2 ** 20;
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const wide = (count, item = '{}') => `[${`${item},`.repeat(count)}${item}]`;
const ALIASES = Array.from({ length: 30 }, (_, at) => `k${at + 1}: &a${at + 1} [*a${at}, *a${at}, *a${at}]`);
const MULTIPLYING = `{k0: &a0 x, ${ALIASES.join(', ')}}`;

const frame = (method, params) => `{"type":"req","id":"big","method":"${method}","params":${params}}`;
const sending = (more) => frame('chat.send', `{"sessionKey":"a","message":"b",${more}}`);

async function overSocket(server, text) {
  const client = await openSocket(server);
  client.socket.send(text);
  const closed = client.closed.then((code) => `closed with ${code}`);
  const answered = new Promise((resolve) => client.socket.on('message', resolve)).then(() => client.response('big'));
  return Promise.race([closed, answered.then(({ error }) => error)]).finally(() => client.socket.terminate());
}

function overOwnersSocket({ YABBY_HOME }, text) {
  const { socketPath, token } = JSON.parse(readFileSync(path.join(YABBY_HOME, 'owner.json')));
  return overSocket({ url: `http+unix:${socketPath}:`, token }, text);
}

async function posting({ url, token }, body) {
  const headers = { authorization: `Bearer ${token}` };
  return (await (await fetch(`${url}/v1/chat/completions`, { method: 'POST', headers, body })).json()).error.message;
}

const event = (type, rest) => `event: ${type}\ndata: ${JSON.stringify({ type, ...rest })}\n\n`;
const START = event('message_start', { message: { usage: { input_tokens: 1 } } });
const blockAt = (index, content_block) => event('content_block_start', { index, content_block });
const delta = (given) => event('content_block_delta', { index: 0, delta: given });
const TEXT = START + blockAt(0, { type: 'text', text: '' });
const CALL = { type: 'tool_use', id: 'a', name: 'read_file', input: {} };
const ending = (stop_reason) => event('message_delta', { delta: { stop_reason }, usage: {} });
const streaming = (text) => (_, response) => response.setHeader('content-type', 'text/event-stream').end(text);
const callWith = (partial_json) =>
  streaming(START + blockAt(0, CALL) + delta({ type: 'input_json_delta', partial_json }) + ending('tool_use'));

/** A server that answers `answers` by path, and everything else with `handle`. */
const serveWith = (scene, answers, handle) =>
  scene.serve((request, response) => {
    const answer = answers[request.url.split('/').at(-1)];
    if (!answer) return handle(request, response);
    response.setHeader('content-type', 'application/json').end(JSON.stringify(answer));
  });

async function askService(scene, handle) {
  const url = await serveWith(scene, { models: { data: [{ id: 'a' }] } }, handle);
  await scene.call('providers.save', { id: 'service', baseUrl: `${url}/v1` });
  return scene.ask('Hello.', 'service/a');
}

async function askOllama(scene, handle) {
  const answers = { tags: { models: [{ name: 'a', digest: 'b' }] }, show: { capabilities: ['completion', 'tools'] } };
  await scene.call('settings.update', { ollamaHost: await serveWith(scene, answers, handle) });
  return scene.ask('Hello.', 'ollama/a').finally(() => scene.call('settings.update', { ollamaHost: null }));
}

async function fromTelegram(scene, handle) {
  const done = { ok: true, result: true };
  const answers = { getMe: { ok: true, result: { id: 1, username: 'a_bot' } }, setMyCommands: done };
  let outcome = '';
  const server = await serveWith(scene, answers, (...given) => handle(...given, (said) => (outcome = said)));
  await scene.call('channels.save', { name: 'telegram', secret: BOT_TOKEN, server });
  const problem = await until(async () => outcome || (await scene.call('channels.list'))[0].problem);
  await scene.call('channels.remove', { name: 'telegram' });
  return problem;
}

async function fetching(scene, handle) {
  const url = await scene.serve(handle);
  await scene.call('grants.add', { rule: { kind: 'host', host: new URL(url).host } });
  return scene.use('web_fetch', { url });
}

let added = 0;

async function fromTool(scene, script, manifest) {
  await addTool(scene, `tool${++added}`, script, manifest);
  return scene.use('more_tools', { name: `tool${added}` });
}

async function fromMcp(scene, handle) {
  let current = mcpOverHttp().handle;
  await addServer(scene, `desk${++added}`, { url: await scene.serve((...given) => current(...given)) });
  current = handle;
  return scene.use('more_tools', { name: `desk${added}__note` });
}

const mcpResult = (result) => async (request, response) => {
  const { id } = await json(request);
  response.setHeader('content-type', 'application/json').end(`{"jsonrpc":"2.0","id":${id},"result":${result}}`);
};

const reading = (name, content) => (scene) => scene.use('read_file', { path: scene.write(name, content()) });
const reviewing = (name, content) => (scene) => {
  const folder = `skill${++added}`;
  scene.write(`${folder}/SKILL.md`, skillFile('a'));
  const file = scene.write(`${folder}/${name}`, content());
  return scene.answerTo('skills.review', { source: name.endsWith('.zip') ? file : path.dirname(file) });
};
const importing = (command, name, content) => (scene) => scene.run([...command, scene.write(name, content())]);
const withMetadata = (yaml) => `---\nname: a\ndescription: b\nmetadata: ${yaml}\n---\nc`;
const AS_JSON = { 'content-type': 'application/json' };
const AS_HTML = { 'content-type': 'text/html' };
const page = (body, headers) => (_, response) => response.writeHead(200, { ...AS_HTML, ...headers }).end(body);

/** These take well under a second each, and are a test. */
export const QUICK = {
  'a deep frame': [/nested more than/, ({ server }) => overSocket(server, frame('status.get', nested(MIB)))],
  'a frame of 10 million objects': [/values/, ({ server }) => overSocket(server, frame('status.get', wide(1e7)))],
  'a frame of a million faults': [
    /attachments/,
    ({ server }) => overSocket(server, sending(`"attachments":${wide(1e6)}`)),
  ],
  "a deep frame on the owner's socket": [
    /nested more than/,
    ({ env }) => overOwnersSocket(env, frame('a', nested(MIB))),
  ],
  'a deep HTTP request': [/nested more than/, ({ server }) => posting(server, nested(MIB))],
  'an HTTP request of a million faults': [
    /messages/,
    ({ server }) => posting(server, `{"model":"default","messages":${wide(1e6)}}`),
  ],
  'an import of a million faults': [
    /messages/,
    ({ server }) => overSocket(server, frame('memory.import', `{"messages":${wide(1e6)}}`)),
  ],
  'a deep call from Claude': [/nested/, (scene) => scene.askOf(callWith(`{"path":${nested(100_000)}}`))],
  'a call from Claude that is too deep for SQLite': [
    /nested/,
    (scene) => scene.askOf(callWith(`{"path":${nested(1500)}}`)),
  ],
  'a block from Claude numbered in the billions': [
    /completed/,
    (scene) => scene.askOf(streaming(START + blockAt(2 ** 32 - 2, { type: 'text', text: 'a' }) + ending('end_turn'))),
  ],
  '5,000 calls in one reply': [
    /calls at once/,
    (scene) =>
      scene.askOf(
        streaming(START + Array.from({ length: 5000 }, (_, at) => blockAt(at, CALL)).join('') + ending('tool_use')),
      ),
  ],
  'an endless reply from Claude': [
    /length limit/,
    (scene) => scene.askOf(endlessly(TEXT, delta({ type: 'text_delta', text: 'word '.repeat(2000) }))),
  ],
  'an endless line from Claude': [/larger than/, (scene) => scene.askOf(endlessly(`${TEXT}data: `, 'a'))],
  'an endless error from Claude': [/HTTP 400/, (scene) => scene.askOf(endlessly('', 'a', { status: 400, ...AS_JSON }))],
  'a deep call from Ollama': [
    /nested/,
    (scene) =>
      askOllama(
        scene,
        streaming(
          `{"done":true,"message":{"tool_calls":[{"function":{"name":"read_file","arguments":{"path":${nested(100_000)}}}}]}}\n`,
        ),
      ),
  ],
  'an endless reply from Ollama': [
    /length limit/,
    (scene) => askOllama(scene, endlessly('', `{"message":{"content":"${'word '.repeat(2000)}"}}\n`)),
  ],
  'an endless answer from Telegram': [
    /larger than/,
    (scene) => fromTelegram(scene, endlessly('{"ok":true,"result":["', 'a', AS_JSON)),
  ],
  'deep pasted JSON': [/nested more than/, (scene) => scene.answerTo('mcp.add', { text: nested(400_000) })],
  'too much pasted JSON': [/at most 1,000,000/, (scene) => scene.answerTo('mcp.add', { text: wide(MIB) })],
  'a large SKILL.md': [/larger than/, reviewing('SKILL.md', () => skillFile('a', 'b'.repeat(MIB)))],
  'deep front matter': [/not valid YAML/, reviewing('SKILL.md', () => withMetadata(nested(30_000)))],
  'front matter that multiplies itself': [/not valid YAML/, reviewing('SKILL.md', () => withMetadata(MULTIPLYING))],
  'a manifest that multiplies itself': [/manifest.yaml.*alias/, reviewing('manifest.yaml', () => MULTIPLYING)],
  'an endless page': [/larger than 10 MiB/, (scene) => fetching(scene, endlessly('', '<p>a', AS_HTML))],
  'an endless MCP result': [/over 32 MiB/, (scene) => fromMcp(scene, endlessly('{"result":"', 'a', AS_JSON))],
  'a deep MCP result': [
    /nested/,
    (scene) => fromMcp(scene, mcpResult(`{"content":[],"structuredContent":{"a":${nested(100_000)}}}`)),
  ],
};

export const SLOW = {
  'a frame of 60 MiB': [
    /at most 48 MiB/,
    ({ server }) => overSocket(server, sending(`"id":"${'a'.repeat(60 * MIB)}"`)),
  ],
  'a frame of 200 MiB': [/closed with 1009/, ({ server }) => overSocket(server, Buffer.alloc(200 * MIB))],
  "a frame of 60 MiB on the owner's socket": [
    /at most 48 MiB/,
    ({ env }) => overOwnersSocket(env, sending(`"id":"${'a'.repeat(60 * MIB)}"`)),
  ],
  'an HTTP request of 60 MiB': [/at most 48 MiB/, ({ server }) => posting(server, Buffer.alloc(60 * MIB))],
  'an endless line from Ollama': [/larger than/, (scene) => askOllama(scene, endlessly('{"message":"', 'a'))],
  'an endless line from another service': [/larger than/, (scene) => askService(scene, endlessly('data: ', 'a'))],
  'an endless reply from another service': [
    /length limit/,
    (scene) =>
      askService(scene, endlessly('', `data: {"choices":[{"delta":{"content":"${'word '.repeat(200)}"}}]}\n\n`)),
  ],
  'a deep update from Telegram': [
    /passed over/,
    (scene) =>
      fromTelegram(scene, async (request, response, done) => {
        if ((await json(request)).offset === 2) return done('It was passed over.');
        page(`{"ok":true,"result":[{"update_id":1,"message":${nested(MIB)}}]}`, AS_JSON)(request, response);
      }),
  ],
  'a deep manifest': [/too deeply/, reviewing('manifest.yaml', () => `agents: ${nested(9000)}`)],
  'a manifest of 40,000 keys': [
    /more than 10,000/,
    reviewing('manifest.yaml', () => Array.from({ length: 40_000 }, (_, at) => `k${at}: a\n`).join('')),
  ],
  'a zip that unpacks to 300 MiB': [
    /larger than 200 MiB/,
    reviewing('a.zip', () => zipOf({ 'SKILL.md': skillFile('a'), a: new Uint8Array(300 * MIB) })),
  ],
  'a zip of deep folders': [
    /deep/,
    reviewing('a.zip', () => zipOf({ 'SKILL.md': skillFile('a'), [`${'a/'.repeat(20_000)}b`]: 'c' })),
  ],
  'a document that unpacks to 100 MiB': [
    /more than Yabby reads/,
    reading('large.docx', () => wordOf('<w:p/>'.repeat(17 * MIB))),
  ],
  'a deep document': [/nested over/, reading('deep.docx', () => wordOf('<w:p>'.repeat(MIB)))],
  'a deep PDF': [/corrupt/, reading('deep.pdf', () => `%PDF-1.4\ntrailer\n<</Root ${nested(MIB)}>>`)],
  'a text file of one 200 MiB line': [/MiB/, reading('line.txt', () => Buffer.alloc(200 * MIB, 'a'))],
  'a large task file': [/larger than 1 MiB/, importing(['tasks', 'import'], 'large.json', () => wide(MIB))],
  'a deep task file': [
    /nest/,
    importing(['tasks', 'import'], 'deep.json', () => `{"task":"a","b":${nested(400_000)}}`),
  ],
  'a large memory file': [/at most/, importing(['memory', 'import'], 'MEMORY.md', () => '- a\n'.repeat(25 * MIB))],
  'deep settings to move in from': [
    /nest/,
    (scene) =>
      scene.answerTo('import.run', {
        path: path.dirname(scene.write('.openclaw/openclaw.json', `{"mcp":{"servers":{"a":${nested(400_000)}}}}`)),
      }),
  ],
  'deep arguments on standard input': [
    /nest/,
    (scene) => scene.run(['tools', 'run', 'read_file'], `{"path":${nested(MIB)}}`),
  ],
  'an endless result from a tool': [/MiB/, (scene) => fromTool(scene, 'yes')],
  'a deep result from a tool': [
    /nest/,
    (scene) => fromTool(scene, `for c in [ ]; do printf "%1000000s" | tr ' ' $c; done`),
  ],
  'an endless line from a local MCP server': [
    /MiB/,
    (scene) =>
      addServer(scene, `desk${++added}`, { command: 'cat', args: ['/dev/zero'] }).catch((error) => error.message),
  ],
  'an MCP result of 10 million objects': [
    /values/,
    (scene) => fromMcp(scene, mcpResult(`{"content":[],"structuredContent":{"a":${wide(1e7)}}}`)),
  ],
  'endless output from a command': [/too much output/, (scene) => scene.use('shell', { command: 'yes' })],
  'a page that unpacks to 200 MiB': [
    /larger than 10 MiB/,
    (scene) => fetching(scene, page(gzipSync(Buffer.alloc(200 * MIB)), { 'content-encoding': 'gzip' })),
  ],
  'a deep page': [/nested more than/, (scene) => fetching(scene, page(`${'<div>'.repeat(MIB)}text`))],
};
