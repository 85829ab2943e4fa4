import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import * as fc from 'fast-check';
import { fakeClock } from '../../../test/clock.ts';
import { startYabby } from '../../../test/yabby.ts';

const call = fc.constantFrom(
  { name: 'read_file', input: { path: 'a.txt' } },
  { name: 'read_file', input: { path: '../asks.txt' } },
  { name: 'write_file', input: { path: 'b.txt', content: '🦞' } },
  { name: 'write_file', input: { wrong: 1 } },
  { name: 'no_such_tool', input: {} },
);
const turn = fc.oneof(
  fc.record({
    thinking: fc.constant('Hm.'),
    text: fc.constantFrom('', 'Text.'),
    calls: fc.array(call, { maxLength: 3 }),
  }),
  fc.constantFrom(
    { status: 529 },
    { status: 401 },
    { text: 'Broken off here', breakAfter: 5 },
    { text: 'Slow words', chunkMs: 3 },
  ),
);
const action = fc.tuple(fc.constantFrom('send', 'send', 'stop', 'restart', 'allow', 'deny', 'undo'), fc.nat(15));

test('whatever happens in whatever order, history stays valid, grows only at its end, and holds each message once', async (t) => {
  const yabby = await startYabby(t, { clock: fakeClock(), files: { 'a.txt': 'a' }, settings: { dailyCap: 1000 } });
  let conversations = 0;
  const holds = fc.asyncProperty(
    fc.array(turn, { maxLength: 8 }),
    fc.array(action, { minLength: 3 }),
    async (turns, actions) => {
      const sessionKey = `c${conversations++}`;
      const script = [...turns];
      yabby.claude.respond(() => script.shift() ?? 'OK');
      const sent = [];
      const send = () =>
        yabby.send(`${sessionKey} says ${sent.push(`${sessionKey} says ${sent.length + 1}`)}`, { sessionKey });
      await send();
      for (const [name, pause] of actions) {
        await setTimeout(pause);
        const [approval] = await yabby.call('approvals.list', { sessionKey });
        if (name === 'send') await send();
        else if (name === 'stop') await yabby.call('chat.abort', { sessionKey });
        else if (name === 'restart') await yabby.restart();
        else if (name === 'undo') await yabby.core.request('changes.undo', { sessionKey });
        else if (approval) await yabby.call('approvals.resolve', { id: approval.id, decision: name });
      }
      await yabby.finish(await send());
      script.length = 0;
      assert.equal((await yabby.finish(await send())).state, 'completed');

      const { messages } = await yabby.call('sessions.get', { key: sessionKey, limit: 1000 });
      assert.deepEqual(
        messages.filter(({ role }) => role === 'user').map(({ content }) => content),
        sent,
      );
      assert.deepEqual([yabby.claude.refused, yabby.claude.dropped], [[], []]);
      const requests = yabby.claude.rawRequests.filter((request) => request.includes(`${sessionKey} says`));
      for (const request of requests) assert.ok(requests.at(-1).startsWith(request.slice(0, -2)));
    },
  );
  await fc.assert(holds, { seed: 7, numRuns: 25, endOnFailure: true });
});
