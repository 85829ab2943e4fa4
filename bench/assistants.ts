// How to start and talk to each assistant. `start` gives `pid`, `say(conversation)`, `stop()` and `output()`.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { startCommand, whenServing } from '../test/command.ts';
import { cleanEnvironment, DUMMY_KEY } from '../test/environment.ts';
import { temporaryFolder } from '../test/temporary.ts';

const OPENCLAW_PORT = 18_789;
const POLL_MS = 50;
const KEPT_OUTPUT_CHARS = 4000;
const PEER_PACKAGES = { openclaw: 'openclaw@2026.9.6', pi: '@mariozechner/pi-coding-agent@0.73.1' };

export const sayOverHttp = (url, token, model) => async (user) => {
  const response = await fetch(`${url}/v1/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify({ model, user, messages: [{ role: 'user', content: 'hi' }] }),
  });
  const body = await response.json();
  assert.equal(body.choices?.[0].message.content, 'OK', JSON.stringify(body));
};

/** A new home each time, so that the only cache a start can use is Node's compile cache. */
export const yabby = {
  name: 'Yabby',
  tools: { read: 'read_file', shell: 'shell' },
  async start(claude, folder) {
    const env = cleanEnvironment({ ANTHROPIC_BASE_URL: claude.url });
    const command = startCommand(['serve', '--port', '0', '--folder', folder], { env });
    await Promise.race([once(command.child.stdout, 'data'), command.ended]);
    const { url, token, child, stop } = await whenServing(command);
    return { pid: child.pid, say: sayOverHttp(url, token, 'default'), stop, output: () => command.stderr };
  },
};

const programIn = (peers, program) => path.join(peers, 'node_modules', '.bin', program);
const isRunning = (child) => child.exitCode === null && child.signalCode === null;

/** The packages that `peers` lacks. */
export const missingPeers = (peers) =>
  Object.entries(PEER_PACKAGES).flatMap(([program, name]) => (existsSync(programIn(peers, program)) ? [] : name));

/** In a process group of its own, so that stopping it ends what it started. */
function startPeer(peers, program, args, { home, cwd, env }) {
  const child = spawn(process.execPath, [programIn(peers, program), ...args], {
    env: { PATH: cleanEnvironment().PATH, HOME: temporaryFolder(home), ANTHROPIC_API_KEY: DUMMY_KEY, ...env },
    cwd,
    detached: true,
  });
  let said = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      said = (said + text).slice(-KEPT_OUTPUT_CHARS);
    });
  }
  const ended = once(child, 'exit');
  async function stop() {
    if (isRunning(child)) process.kill(-child.pid, 'SIGKILL');
    await ended;
  }
  return { child, pid: child.pid, stop, output: () => said };
}

const openClawSettings = (baseUrl) => ({
  gateway: {
    mode: 'local',
    bind: 'loopback',
    port: OPENCLAW_PORT,
    auth: { mode: 'token', token: 'dummy' },
    http: { endpoints: { chatCompletions: { enabled: true } } },
  },
  discovery: { mdns: { mode: 'off' } },
  update: { checkOnStart: false },
  telemetry: { enabled: false },
  models: {
    catalogRefresh: { enabled: false },
    providers: { anthropic: { baseUrl, api: 'anthropic-messages', apiKey: DUMMY_KEY, models: [] } },
  },
  agents: { defaults: { model: { primary: 'anthropic/claude-opus-5' } } },
});

export const openClaw = (peers) => ({
  name: 'OpenClaw',
  tools: { read: 'read', shell: 'exec' },
  async start(claude, cwd) {
    const home = { '.openclaw/openclaw.json': JSON.stringify(openClawSettings(claude.url)) };
    const env = { OPENCLAW_DISABLE_BONJOUR: '1', OPENCLAW_NO_AUTO_UPDATE: '1' };
    const peer = startPeer(peers, 'openclaw', ['gateway'], { home, cwd, env });
    const url = `http://127.0.0.1:${OPENCLAW_PORT}`;
    const isReady = () =>
      fetch(`${url}/readyz`).then(
        ({ ok }) => ok,
        () => false,
      );
    while (!(await isReady())) {
      assert.ok(isRunning(peer.child), `OpenClaw ended before it was ready:\n${peer.output()}`);
      await sleep(POLL_MS);
    }
    return { ...peer, say: sayOverHttp(url, 'dummy', 'openclaw/default') };
  },
});

export const pi = (peers) => ({
  name: 'pi',
  tools: { read: 'read', shell: 'bash' },
  hasOneConversation: true,
  start(claude, cwd) {
    const home = { '.pi/agent/models.json': JSON.stringify({ providers: { anthropic: { baseUrl: claude.url } } }) };
    const env = { PI_OFFLINE: '1', PI_TELEMETRY: '0' };
    const peer = startPeer(peers, 'pi', ['--mode', 'rpc', '--provider', 'anthropic'], { home, cwd, env });
    const lines = createInterface(peer.child.stdout)[Symbol.asyncIterator]();
    async function say() {
      peer.child.stdin.write('{"type":"prompt","message":"hi"}\n');
      for (;;) {
        const { value, done } = await lines.next();
        assert.ok(!done, 'pi ended before it answered');
        const event = JSON.parse(value);
        if (event.type === 'agent_end') return assert.equal(event.messages.at(-1).content[0]?.text, 'OK', value);
      }
    }
    return { ...peer, say };
  },
});
