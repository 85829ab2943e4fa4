// What the soak's clients and its stand-in for Claude do. The message says which kind of turn it is.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { isActive } from '../src/contract/conversation.ts';
import { sentence } from './measures.ts';

const sentences = (number, count) => Array.from({ length: count }, (_, at) => sentence(number + at)).join('. ');
const calling = (name, input) => (number) => ({ calls: [{ name, input: input(number) }] });
const AT_ONCE = { 'retry-after': '0' };

/** Of every hundred turns: how many are of this kind, how their run ends, and the model's first answer. */
const KINDS = {
  talk: [56, 'completed', (number) => ({ thinking: sentence(number), text: sentences(number, 3) })],
  read: [12, 'completed', calling('read_file', () => ({ path: 'notes.txt' }))],
  write: [
    4,
    'completed',
    calling('write_file', (number) => ({ path: `${number % 50}.txt`, content: sentence(number) })),
  ],
  shell: [2, 'completed', calling('shell', (number) => ({ command: `echo ${number}` }))],
  remember: [1, 'completed', calling('memory', (number) => ({ action: 'add', text: sentence(number) }))],
  search: [2, 'completed', calling('memory', (number) => ({ action: 'search', text: sentence(number).slice(0, 20) }))],
  find: [2, 'completed', calling('more_tools', () => ({ find: 'remind me' }))],
  missing: [4, 'incomplete', calling('read_file', () => ({ path: 'missing.txt' }))],
  malformed: [2, 'incomplete', calling('write_file', () => ({ file: 3 }))],
  exit: [1, 'incomplete', calling('shell', () => ({ command: 'exit 3' }))],
  stop: [4, 'stopped', (number) => ({ text: sentence(number), hang: true })],
  kill: [1, 'stopped', calling('shell', () => ({ command: 'echo started; sleep 600' }))],
  overloaded: [3, 'completed', () => ({ status: 529, headers: AT_ONCE })],
  limited: [2, 'completed', () => ({ status: 429, headers: AT_ONCE })],
  broken: [2, 'completed', (number) => ({ text: sentence(number), breakAfter: 6 })],
  refused: [2, 'failed', () => ({ status: 400 })],
};
const HUNDRED = Object.entries(KINDS).flatMap(([kind, [share]]) => Array(share).fill(kind));

/** Any hundred turns in a row hold each kind's share, and no conversation is stuck with one kind. */
export const kindOf = (number) => HUNDRED[(number * 37 + Math.floor(number / 100) * 13) % 100];
export const endingOf = (number) => KINDS[kindOf(number)][1];
export const messageFor = (number) => `Turn ${number}: ${sentence(number)}`;

/** It reports no tokens, so that the default spending cap holds for the whole soak. */
export function answerTurns(claude) {
  const answered = new Set();
  const answer = ({ tools, messages }) => {
    if (!tools) return { text: 'Notes on the earlier turns.' };
    const number = Number(/^Turn (\d+)/.exec(messages.at(-1).content.at(-1).text)?.[1]);
    if (Number.isNaN(number) || answered.has(number)) return { text: 'That is all.' };
    answered.add(number);
    return KINDS[kindOf(number)][2](number);
  };
  claude.respond((body) => ({ ...answer(body), usage: { input_tokens: 0, output_tokens: 0 } }));
}

async function connect({ url, token }) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws`, { headers: { authorization: `Bearer ${token}` } });
  await once(socket, 'open');
  return socket.on('error', () => {});
}

/** A client that sends again whatever had no answer when its connection was cut. */
export async function startClient(server) {
  const asked = new Map();
  const watchers = new Map();
  let requests = 0;
  let socket = null;

  async function reconnect() {
    socket?.removeAllListeners('message').terminate();
    socket = null;
    socket = (await connect(server)).on('message', (bytes) => {
      const { type, id, event, payload, ...outcome } = JSON.parse(bytes);
      if (type === 'res') asked.get(id).resolve(outcome);
      else if (['chat', 'call.output'].includes(event)) watchers.get(payload.sessionKey)?.(payload);
    });
    for (const { frame } of asked.values()) socket.send(frame);
    for (const watcher of watchers.values()) watcher({});
  }

  async function call(method, params = {}) {
    const id = String(++requests);
    const frame = JSON.stringify({ type: 'req', id, method, params });
    socket?.send(frame);
    const { error, result } = await new Promise((resolve) => asked.set(id, { frame, resolve }));
    asked.delete(id);
    assert.equal(error, undefined, method);
    return result;
  }

  /** Sends a message and waits for its run to end. One that is to be stopped is stopped once it shows something. */
  async function turn(sessionKey, number) {
    const stops = endingOf(number) === 'stopped';
    let news = Promise.withResolvers();
    watchers.set(sessionKey, ({ state }) => (stops || state !== 'delta') && news.resolve());
    const { runId } = await call('chat.send', { sessionKey, id: `turn-${number}`, message: messageFor(number) });
    do {
      await news.promise;
      news = Promise.withResolvers();
      if (stops) await call('chat.abort', { sessionKey });
    } while (isActive((await call('runs.get', { id: runId })).state));
    watchers.delete(sessionKey);
    return runId;
  }

  let connecting = reconnect();
  await connecting;
  return { call, turn, reconnect: () => (connecting = connecting.then(reconnect)), close: () => socket.terminate() };
}

/** Keeps one client connected that reads nothing. `dropped` counts how often Yabby has hung up on it. */
export function startDeafClient(server) {
  const deaf = { dropped: 0, stopped: false };
  deaf.ended = (async () => {
    while (!deaf.stopped) {
      const socket = await connect(server);
      socket.pause();
      // Only a write tells it that the other end has gone.
      for (; socket.readyState === socket.OPEN && !deaf.stopped; await sleep(500)) socket.ping();
      if (!deaf.stopped) deaf.dropped++;
      socket.terminate();
    }
  })();
  return deaf;
}
