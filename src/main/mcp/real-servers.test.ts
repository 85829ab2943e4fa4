import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { addServer, EVERYTHING, FILESYSTEM, serverNamed } from '../../../test/mcp-servers.ts';
import { needsSandbox } from '../../../test/programs.ts';
import { freePort } from '../../../test/terminals.ts';
import { until } from '../../../test/until.ts';
import { startYabby } from '../../../test/yabby.ts';

const allowing = { answer: () => 'allow' };

test('server-everything gives its tools, resources and prompts over stdio', needsSandbox(), async (t) => {
  const yabby = await startYabby(t, { settings: { secretStore: 'file' }, env: { CANARY: 'from-the-environment' } });
  const env = { SERVICE_TOKEN: 'a "quoted" token', LEVEL: 'debug' };
  await addServer(yabby, 'everything', { command: 'node', args: [EVERYTHING], env });
  const use = (tool, input = {}) =>
    yabby.use('more_tools', { name: `everything__${tool}`, arguments: input }, allowing);
  const found = await yabby.use('more_tools', { find: 'sum of two numbers' });
  assert.match(found.output, /^Call one.*\n\n## everything__get-sum\n.*\nArguments: \{"type":"object"/);

  const sum = await use('get-sum', { a: '2', b: 3 });
  assert.deepEqual([sum.output, sum.approvals.length], ['The sum of 2 and 3 is 5.', 1]);
  assert.match((await use('get-sum', { a: 2 })).output, /"b" is missing/);
  assert.match((await use('get-structured-content', { location: 'Chicago' })).output, /"temperature":/);
  const refused = await use('get-structured-content', { location: 'Atlantis' });
  assert.deepEqual([refused.state, /Chicago/.test(refused.output)], ['failed', true]);
  assert.match((await use('get-tiny-image')).output, /\[Image 1\]/);
  assert.match(yabby.claude.rawRequests.at(-1), /"media_type":"image\/png"/);

  const [uri] = /^demo:\S+architecture\S+/m.exec((await use('resources_read')).output);
  assert.match((await use('resources_read', { uri })).output, /^# Everything Server/);
  assert.match((await use('prompts_get')).output, /^args-prompt \|.*"city"/m);
  assert.match((await use('prompts_get', { prompt: 'args-prompt', values: { city: 'Oslo' } })).output, /in Oslo/);

  // Whatever a schema holds, it reaches a model as text, and never in a request's list of tools.
  const offered = yabby.claude.rawRequests.map((request) => JSON.stringify(JSON.parse(request).tools));
  assert.deepEqual([new Set(offered).size, offered[0].includes('everything')], [1, false]);

  const seen = JSON.parse((await use('get-env')).output);
  assert.deepEqual([seen.SERVICE_TOKEN, seen.LEVEL], ['[redacted by Yabby]', 'debug']);
  assert.deepEqual([seen.CANARY, seen.ANTHROPIC_API_KEY], [undefined, undefined]);
  assert.match(await yabby.call('mcp.log', { name: 'everything' }), /Starting default \(STDIO\) server/);
});

async function serveEverything(t, transport, port) {
  const child = spawn(process.execPath, [EVERYTHING, transport], { env: { PORT: port } });
  t.after(() => child.kill('SIGKILL'));
  child.printed = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      child.printed += text;
    });
  }
  await until(() => child.printed.includes(port));
  return child;
}

/** A call whose server dies fails then, and not at the time limit. */
async function breakDuringCall(yabby, child) {
  const cut = yabby.use('everything__trigger-long-running-operation', { duration: 600, steps: 60_000 }, allowing);
  await until(() => yabby.payloads('call.output').length > 0);
  child.kill('SIGKILL');
  assert.match((await cut).output, /may have been carried out all the same/);
}

test('server-everything answers over streamable HTTP, and may forget its session', async (t) => {
  const [yabby, port] = [await startYabby(t), String(await freePort())];
  const first = await serveEverything(t, 'streamableHttp', port);
  await addServer(yabby, 'everything', { type: 'http', url: `http://127.0.0.1:${port}/mcp` });

  first.kill('SIGKILL');
  await until(() => first.signalCode);
  const second = await serveEverything(t, 'streamableHttp', port);
  const again = await yabby.use('everything__echo', { message: 'again' }, allowing);
  assert.deepEqual([again.output, again.approvals[0].undoable], ['Echo: again', false]);
  await breakDuringCall(yabby, second);
});

test('server-everything answers over the older SSE transport', async (t) => {
  const [yabby, port] = [await startYabby(t), String(await freePort())];
  const child = await serveEverything(t, 'sse', port);
  await addServer(yabby, 'everything', { url: `http://127.0.0.1:${port}/sse` });
  assert.equal((await yabby.use('everything__echo', { message: 'hi' }, allowing)).output, 'Echo: hi');
  await breakDuringCall(yabby, child);
});

test('what server-filesystem writes and moves can be undone', needsSandbox(), async (t) => {
  const yabby = await startYabby(t, { files: { 'notes.txt': 'mine' } });
  await addServer(yabby, 'files', { command: 'node', args: [FILESYSTEM, yabby.folder] });
  assert.equal((await serverNamed(yabby, 'files')).state, 'ready');
  const [notes, moved] = [yabby.path('notes.txt'), yabby.path('moved.txt')];

  const write = await yabby.use('files__write_file', { path: notes, content: 'theirs' }, allowing);
  assert.match(write.output, /\[Changed: modified notes.txt.\]/);
  assert.deepEqual([write.approvals[0].undoable, readFileSync(notes, 'utf8')], [true, 'theirs']);
  await yabby.use('files__move_file', { source: notes, destination: moved }, allowing);
  assert.ok(!existsSync(notes));

  await yabby.call('changes.undo', { sessionKey: 'main' });
  await yabby.call('changes.undo', { sessionKey: 'main' });
  assert.deepEqual([readFileSync(notes, 'utf8'), existsSync(moved)], ['mine', false]);

  // The server says that this tool only reads, which grants nothing.
  const read = await yabby.use('files__read_text_file', { path: notes }, allowing);
  assert.deepEqual([read.output, read.approvals.length], ['mine', 1]);
  assert.match(read.approvals[0].untrustedSource, /the MCP server files/);
  assert.equal((await yabby.call('mcp.log', { name: 'files' })).match(/running on stdio/g).length, 2);
});
