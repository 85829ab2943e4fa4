import { call } from '../../contract/call.ts';
import type { OpenCore } from '../api/core.ts';
import { type Printing, print, table } from './output.ts';
import { withCore } from './reach.ts';
import { whenAborted } from './signals.ts';
import { Watcher } from './watcher.ts';

export const answerWaiting = (open: OpenCore, options: Printing) =>
  withCore(open, async (bridge, interrupted) => {
    const waiting = await call(bridge, 'approvals.list', {});
    if (options.json || waiting.length === 0 || !process.stdin.isTTY || !process.stderr.isTTY) {
      const rows = waiting.map(({ sessionKey, title }) => [sessionKey, title]);
      return print(waiting, options, table(rows) || 'Nothing is waiting for you.');
    }
    const watcher = new Watcher(bridge);
    bridge.subscribe((frame) => frame.event === 'approval.resolved' && watcher.see(frame));
    for (const approval of waiting) watcher.ask(approval);
    await Promise.race([watcher.answered, whenAborted(interrupted)]);
    await watcher.close();
  });
