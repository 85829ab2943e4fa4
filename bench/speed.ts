// The built `yabby serve`, with a stand-in for Claude that answers at once.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { startClaude } from '../test/claude-server.ts';
import { startCommand, whenServing } from '../test/command.ts';
import { cleanEnvironment } from '../test/environment.ts';
import { temporaryFolder } from '../test/temporary.ts';
import { medianOf, report, timed, treeMemory } from './measures.ts';

const STARTS = 5;
const REPEATS = 20;
const IDLE_MS = 15_000;
const AT_ONCE = 50;

/** A new home too, so that the only cache a start can use is Node's compile cache. */
async function serve(claude) {
  const env = cleanEnvironment({ ANTHROPIC_BASE_URL: claude.url });
  const folder = temporaryFolder({ 'note.txt': 'A line of the note.\n'.repeat(50) });
  const command = startCommand(['serve', '--port', '0', '--folder', folder], { env });
  await Promise.race([once(command.child.stdout, 'data'), command.ended]);
  return whenServing(command);
}

async function say({ url, token }, user) {
  const response = await fetch(`${url}/v1/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify({ model: 'default', user, messages: [{ role: 'user', content: 'hi' }] }),
  });
  const body = await response.json();
  assert.equal(body.choices?.[0].message.content, 'OK', JSON.stringify(body));
}

/** From the model's tool call to the next request, which must hold the tool's real result. */
async function step(claude, server, call, expected) {
  const requests = [];
  claude.respond((body) => (requests.push({ body, at: performance.now() }) === 1 ? { calls: [call] } : 'OK'));
  await say(server, call.name);
  claude.respond(() => 'OK');
  const [result] = requests[1].body.messages.at(-1).content;
  assert.ok(!result.is_error && JSON.stringify(result.content).includes(expected), JSON.stringify(result));
  return requests[1].at - requests[0].at;
}

async function benchSpeed() {
  const claude = await startClaude({ strict: false });
  let server = null;
  let firstRequest = null;
  claude.respond((body) => {
    firstRequest ??= JSON.stringify(body);
    return 'OK';
  });
  console.log('| Measure | Yabby | Goal | |\n|---|---|---|---|');
  try {
    const start = await medianOf(STARTS, async () => {
      await server?.stop();
      return timed(async () => {
        server = await serve(claude);
        await say(server, 'warm');
      });
    });
    report(`Process start to first reply, new data folder, median of ${STARTS}`, start, 900, 'ms');
    report('Request for "hi", o200k_base tokens over its JSON', countTokens(firstRequest), 2050, 'tokens');
    if (process.platform === 'linux') {
      await sleep(IDLE_MS);
      // PSS divides Node's own code among all that run it, this process too. RSS does not.
      const [shared, whole] = ['Pss', 'Rss'].map((kind) => treeMemory(server.child.pid, kind));
      report(`Memory 15 s later, PSS of the process tree (RSS ${whole.toFixed(0)} MiB)`, shared, 110, 'MiB');
    }
    const turn = await medianOf(REPEATS, () => timed(() => say(server, 'warm')));
    report(`Warm turn, send to reply, median of ${REPEATS}`, turn, 12, 'ms');
    const read = { name: 'read_file', input: { path: 'note.txt' } };
    const reading = await medianOf(REPEATS, () => step(claude, server, read, 'A line of the note.'));
    report('File-read step, tool call to next request', reading, 6, 'ms');
    const echo = { name: 'shell', input: { command: 'echo marker' } };
    report('`echo` step, sandboxed', await medianOf(REPEATS, () => step(claude, server, echo, 'marker')), 40, 'ms');
    const crowd = await timed(() => Promise.all(Array.from({ length: AT_ONCE }, (_, at) => say(server, `new-${at}`))));
    report(`${AT_ONCE} new conversations at once`, crowd, 800, 'ms');
  } finally {
    await server?.stop();
    await claude.close();
  }
}

await benchSpeed();
