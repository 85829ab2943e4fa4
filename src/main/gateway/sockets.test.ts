import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { setUpComputer } from '../../../test/command.ts';
import { openSocket } from '../../../test/socket.ts';
import { temporaryFolder } from '../../../test/temporary.ts';
import { until } from '../../../test/until.ts';
import { LIMITS } from '../../contract/limits.ts';

const computer = await setUpComputer({ after });
const { claude } = computer;
const server = await computer.serve();

const ending = (client, sessionKey) =>
  client.next('chat', (each) => each.sessionKey === sessionKey && each.state !== 'delta');

test('chat.send starts a conversation, whose reply comes as deltas and a final event', async () => {
  const client = await openSocket(server);
  claude.reply('Hello there, friend.');
  const response = await client.request('chat.send', { sessionKey: 'greeting', message: 'hi' });
  assert.deepEqual(Object.keys(response), ['type', 'id', 'result']);

  const { state, message } = await ending(client, 'greeting');
  assert.deepEqual(
    { state, message },
    { state: 'final', message: { role: 'assistant', content: 'Hello there, friend.' } },
  );
  const deltas = client.payloads('chat').filter((each) => each.state === 'delta');
  assert.equal(deltas.map((each) => each.message.content).join(''), 'Hello there, friend.');
  const numbers = client.frames.filter(({ type }) => type === 'event').map(({ seq }) => seq);
  assert.ok(numbers.every((seq, at) => at === 0 || seq > numbers[at - 1]));

  assert.ok((await client.call('sessions.list')).some(({ key }) => key === 'greeting'));
  await client.call('sessions.reset', { key: 'greeting' });
  client.frames.length = 0;
  await client.call('chat.send', { sessionKey: 'greeting', message: 'again' });
  await ending(client, 'greeting');
  assert.equal(claude.requests.at(-1).messages.length, 1);
});

test('a run outlives the socket that started it, and chat.abort from another ends it', async () => {
  const [first, second] = [await openSocket(server), await openSocket(server)];
  claude.reply({ text: 'On and on', hang: true });
  await first.call('chat.send', { sessionKey: 'long', message: 'hi' });
  await first.next('chat');
  first.socket.terminate();
  assert.deepEqual(await second.call('chat.abort', { sessionKey: 'long' }), { aborted: true });
  assert.equal((await ending(second, 'long')).state, 'aborted');
});

test('a script approves a change, undoes it and redoes it', async () => {
  const client = await openSocket(server);
  const file = path.join(temporaryFolder(), 'outside.txt');
  claude.reply({ calls: [{ name: 'write_file', input: { path: file, content: 'new' } }] }, 'Done.');
  await client.call('chat.send', { sessionKey: 'write', message: 'Write it.' });
  const { id, sessionKey } = await client.next('approval');
  assert.equal(sessionKey, 'write');
  assert.equal((await client.call('approvals.list'))[0].id, id);
  assert.ok(!existsSync(file));

  await client.call('approvals.resolve', { id, decision: 'allow' });
  assert.equal((await ending(client, 'write')).state, 'final');
  await client.call('changes.undo', { sessionKey });
  assert.ok(!existsSync(file));
  await client.call('changes.redo', { sessionKey });
  assert.equal(readFileSync(file, 'utf8'), 'new');
});

test('a bad frame gets an error that names the cause, and the socket stays open', async () => {
  const client = await openSocket(server);
  const head = (id) => `{"type":"req","id":"${id}","method":"chat.send","params":`;
  const frames = [
    [null, 'null', 'bad_request', /Write a frame as/],
    ['cut', head('cut'), 'bad_request', /not valid JSON/],
    ['deep', head('deep') + '['.repeat(1_000_000), 'bad_request', /nested more than 64 deep/],
    ['big', `${head('big')}"${'x'.repeat(LIMITS.frameBytes)}"}`, 'too_large', /at most 48 MiB/],
    ['bare', `${head('bare')}{}}`, 'bad_request', /sessionKey/],
    ['odd', '{"type":"req","id":"odd","method":"constructor"}', 'unknown_method', /constructor/],
  ];
  for (const [id, frame, code, cause] of frames) {
    client.socket.send(frame);
    const response = await client.response(id);
    assert.equal(response.code, code, id);
    assert.match(response.error, cause);
  }
  assert.equal((await client.call('status.get')).host, 'server');
});

test('a frame far over the limit closes its socket alone', async () => {
  const [sender, other] = [await openSocket(server), await openSocket(server)];
  sender.socket.send(Buffer.alloc(2 * LIMITS.frameBytes + 1));
  assert.equal(await sender.closed, 1009);
  assert.equal((await other.call('status.get')).host, 'server');
});

test('a client that stops reading is dropped, and the others carry on', async () => {
  const [stalled, other] = [await openSocket(server), await openSocket(server)];
  claude.reply('x'.repeat(200_000));
  const { runId } = await other.call('chat.send', { sessionKey: 'large', message: 'hi' });
  await ending(other, 'large');

  stalled.socket.pause();
  const request = JSON.stringify({ type: 'req', id: '1', method: 'runs.get', params: { id: runId } });
  for (let count = 0; count < 400; count++) stalled.socket.send(request);
  const dropped = await until(async () => (await other.call('logs.list', { query: 'Dropped a client' })).lines[0]);
  assert.equal(dropped.fields.reason, 'it stopped reading');
  stalled.socket.resume();
  await stalled.closed;
});

test('so is one that leaves many small frames unread, while one that reads them stays', async () => {
  const [stalled, other] = [await openSocket(server), await openSocket(server)];
  const drops = async () => (await other.call('logs.list', { query: 'it stopped reading' })).lines.length;
  const before = await drops();
  stalled.socket.pause();
  // The system's own buffers take the first few megabytes.
  for (let round = 0; (await drops()) === before; round++) {
    assert.ok(round < 12, 'it was kept with 120,000 frames sent');
    claude.reply('a '.repeat(10_000));
    await other.call('chat.send', { sessionKey: `small-${round}`, message: 'hi' });
    await ending(other, `small-${round}`);
  }
  stalled.socket.resume();
  await stalled.closed;
});

test('an id may be a number, and chat.abort takes the fields of chat.send', async () => {
  const client = await openSocket(server);
  const params = { sessionKey: 'idle', message: '' };
  client.socket.send(JSON.stringify({ type: 'req', id: 7, method: 'chat.abort', params }));
  assert.deepEqual((await client.response(7)).result, { aborted: false });
});
