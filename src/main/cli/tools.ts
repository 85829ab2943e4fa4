import { call } from '../../contract/call.ts';
import { YabbyError } from '../../contract/errors.ts';
import type { OpenCore } from '../api/core.ts';
import { parseJson } from '../gateway/json.ts';
import { newSessionKey, stopped, tellChanges } from './ask.ts';
import { readInput } from './input.ts';
import { type Printing, print, table } from './output.ts';
import { request, withCore } from './reach.ts';
import { whenAborted } from './signals.ts';
import { Watcher } from './watcher.ts';

export async function list(open: OpenCore, options: Printing) {
  const tools = await request(open, 'tools.list', {});
  print(tools, options, table(tools.map(({ name, description }) => [name, description.split(/(?<=\.)\s/)[0] ?? ''])));
}

export async function run(open: OpenCore, name: string, options: Printing & { folder?: string[] }) {
  const input = parseJson(Buffer.from((await readInput('the arguments as JSON')).trim() || '{}'));
  const sessionKey = newSessionKey();

  await withCore(open, async (bridge, interrupted) => {
    if (interrupted.aborted) throw stopped(interrupted);
    const watcher = new Watcher(bridge);
    bridge.subscribe((frame) => {
      const isApproval = frame.event === 'approval' || frame.event === 'approval.resolved';
      if (isApproval && frame.payload.sessionKey === sessionKey) watcher.see(frame);
    });
    const running = call(bridge, 'tools.run', { sessionKey, name, input, folders: options.folder });
    void whenAborted(interrupted).then(() => bridge.request('chat.abort', { sessionKey }));
    const result = await running.finally(() => watcher.close());

    print(result, options, result.output);
    await tellChanges(bridge, result.runId);
    if (result.state === 'stopped') throw stopped(interrupted);
    if (result.state === 'denied') throw new YabbyError('failed', `${name} was denied.`);
    if (result.state !== 'done') throw new YabbyError('failed', `${name} failed.`);
  });
}
