import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { startYabby } from './yabby.ts';

export const remembering = (input) => ({ name: 'memory', input });

/** The files of a data folder whose bytes hold a text, in any letter case. */
export function filesHolding(folder, text) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name))
    .filter((file) => readFileSync(file, 'utf8').toLowerCase().includes(text.toLowerCase()))
    .map((file) => path.relative(folder, file));
}

/** `startYabby`, with short ways to use and inspect memory. The stand-in for Claude must refuse nothing. */
export async function startRemembering(t, options) {
  const yabby = await startYabby(t, options);
  t.after(() => assert.deepEqual(yabby.claude.refused, []));
  let fresh = 0;
  return Object.assign(yabby, {
    memory: (input, params) => yabby.use('memory', input, params),
    add: (text, more) => yabby.call('memory.add', { text, ...more }),
    memories: async (filter) => (await yabby.call('memory.list', { limit: 1000, ...filter })).memories,
    texts: async (filter) => (await yabby.memories(filter)).map(({ text }) => text).sort(),
    /** The whole request that a message gives rise to: in a new conversation, unless `params` name one. */
    async promptFor(message, params) {
      await yabby.ask(message, { sessionKey: `fresh-${++fresh}`, ...params });
      return yabby.claude.rawRequests.at(-1);
    },
    addAgent: (id, more) => yabby.call('agents.save', { id, name: id, ...more }),
  });
}
