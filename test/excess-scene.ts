import assert from 'node:assert/strict';
import { request as forward } from 'node:http';
import path from 'node:path';
import { Readable } from 'node:stream';
import { isActive } from '../src/contract/conversation.ts';
import { startClaude } from './claude-server.ts';
import { runCommand, startServer as startYabby } from './command.ts';
import { cleanEnvironment } from './environment.ts';
import { openSocket } from './socket.ts';
import { temporaryFolder, writeFiles } from './temporary.ts';
import { until } from './until.ts';
import { startServer } from './web-servers.ts';

export const HEAP_MIB = 400;

/** Answers with `start`, and then with `piece` for as long as anyone reads. */
export const endlessly =
  (start, piece, { status = 200, ...headers } = {}) =>
  (_request, response) => {
    const many = Buffer.from(piece.repeat(Math.ceil(65_536 / piece.length)));
    response.writeHead(status, { 'content-type': 'text/event-stream', ...headers }).write(start);
    const source = new Readable({ read: () => source.push(many) });
    source.pipe(response);
  };

/** The built `yabby serve` with a small heap, and servers on loopback that can be made to send it too much. */
export async function startScene(t) {
  const claude = await startClaude();
  let inPlaceOfClaude = null;
  const front = await startServer(t, (request, response) => {
    if (inPlaceOfClaude) return inPlaceOfClaude(request.resume(), response);
    const { method, headers } = request;
    const relay = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    request.pipe(forward(claude.url + request.url, { method, headers }, relay));
  });
  const env = cleanEnvironment({ ANTHROPIC_BASE_URL: front.url, NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB}` });
  const folder = temporaryFolder();
  const server = await startYabby({ args: ['--folder', folder], env });
  t.after(() => Promise.all([server.stop('SIGKILL'), claude.close()]));
  const { call } = await openSocket(server);
  await call('settings.update', { secretStore: 'file', dailyCap: 1000 });
  let conversations = 0;

  async function ask(message, model) {
    const sessionKey = `excess-${++conversations}`;
    await call('settings.update', { model: model ?? null });
    const { runId } = await call('chat.send', { sessionKey, message });
    const run = await until(async () => {
      for (const { id } of await call('approvals.list')) await call('approvals.resolve', { id, decision: 'allow' });
      const latest = await call('runs.get', { id: runId });
      return (latest.retry || !isActive(latest.state)) && latest;
    }, 60_000);
    await call('chat.abort', { sessionKey });
    const [made] = (await call('sessions.get', { key: sessionKey })).calls;
    const output = made && (await call('calls.get', { id: made.id })).output;
    return [run.retry?.reason ?? run.problem?.message ?? run.state, output].filter(Boolean).join('\n');
  }

  return {
    t,
    env,
    server,
    call,
    ask,
    /** What a method answers, whether it refuses or not. */
    answerTo: (method, params) => call(method, params).then(JSON.stringify, (error) => error.message),
    serve: async (handle) => (await startServer(t, handle)).url,
    write(name, content) {
      writeFiles(folder, { [name]: content });
      return path.join(folder, name);
    },
    use(name, input) {
      claude.reply({ calls: [{ name, input }] }, 'Done.');
      return ask(`Use ${name}.`);
    },
    /** How a run ends when `handle` answers for Claude, once. */
    askOf(handle) {
      inPlaceOfClaude = (request, response) => {
        inPlaceOfClaude = null;
        handle(request, response);
      };
      return ask('Hello.');
    },
    async run(args, input) {
      const { stdout, stderr } = await runCommand(args, { env, input });
      return stdout + stderr;
    },
    /** Fails unless the excess is refused in the expected words, and Yabby then answers and searches as ever. */
    async endure([expected, attempt]) {
      const crash = server.ended.then(({ stderr }) => `Yabby ended: ${/FATAL.*/.exec(stderr) ?? stderr}`);
      const said = await Promise.race([attempt(this), crash]);
      assert.ok(server.running && expected.test(said), said.slice(0, 500));
      assert.equal(await ask('Are you there?'), 'completed');
      assert.notEqual((await call('memory.search', { query: 'Are you there' })).length, 0);
      return said;
    },
  };
}
