import path from 'node:path';
import { call } from '../src/contract/call.ts';
import { isActive } from '../src/contract/conversation.ts';
import { openCore } from '../src/main/compose.ts';
import { startClaude } from './claude-server.ts';
import { cleanEnvironment } from './environment.ts';
import { temporaryFolder, writeFiles } from './temporary.ts';
import { until } from './until.ts';

/**
 * The whole core in this process, with a new data folder and home, one granted `folder` that holds `files`, and the
 * stand-in for Claude. It closes when the test ends.
 */
export async function startYabby(t, { files = {}, env: extra = {}, settings, claude: standIn, ...options } = {}) {
  // The keychain's library finds the bus through this process, and would reach the developer's own keyring.
  process.env.DBUS_SESSION_BUS_ADDRESS = 'disabled:';
  const claude = await startClaude(standIn);
  const env = cleanEnvironment({ ANTHROPIC_BASE_URL: claude.url, ...extra });
  const folder = temporaryFolder();
  writeFiles(folder, files);
  const events = [];
  const open = async () => {
    const core = await openCore({ host: 'server', env, folders: [folder], ...options });
    core.subscribe((frame) => events.push(frame));
    return core;
  };

  const yabby = {
    claude,
    env,
    folder,
    events,
    core: await open(),
    path: (...parts) => path.join(folder, ...parts),
    call: (method, params = {}) => call(yabby.core, method, params),
    payloads: (event) => events.filter((frame) => frame.event === event).map((frame) => frame.payload),

    send: async (message, params) => (await yabby.call('chat.send', { sessionKey: 'main', message, ...params })).runId,
    nextApproval: (sessionKey) => until(async () => (await yabby.call('approvals.list', { sessionKey }))[0]),

    /** Waits for a run to end. Each approval gets what `answer` returns: "allow", "deny" or whole parameters. */
    async finish(runId, answer = () => 'deny') {
      const approvals = [];
      const run = await until(async () => {
        for (const approval of await yabby.call('approvals.list')) {
          if (approval.runId !== runId) continue;
          approvals.push(approval);
          const given = await answer(approval);
          await yabby.call('approvals.resolve', { id: approval.id, ...(given.decision ? given : { decision: given }) });
        }
        const latest = await yabby.call('runs.get', { id: runId });
        return !isActive(latest.state) && latest;
      }, 60_000);
      const transcript = await yabby.call('sessions.get', { key: run.sessionKey, limit: 1000 });
      const calls = [];
      for (const made of transcript.calls.filter((each) => each.runId === runId)) {
        calls.push({ ...made, output: (await yabby.call('calls.get', { id: made.id })).output });
      }
      return { ...run, approvals, calls };
    },

    ask: async (message, { answer, ...params } = {}) => yabby.finish(await yabby.send(message, params), answer),

    /** Has the model make one call. Returns it (`state`, `summary`, `output`) with its `run` and `approvals`. */
    async use(name, input, params) {
      claude.reply({ calls: [{ name, input }] }, 'Done.');
      const run = await yabby.ask(`Use ${name}.`, params);
      return { ...run.calls[0], approvals: run.approvals, run };
    },

    async restart() {
      await yabby.core.close();
      yabby.core = await open();
    },
  };
  t.after(async () => {
    await yabby.core.close();
    await claude.close();
  });
  if (settings) await yabby.call('settings.update', settings);
  return yabby;
}
