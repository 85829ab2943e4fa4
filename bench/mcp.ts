// Times MCP calls through the whole core, from the model's reply with the call to its next request.
// Usage: npm run bench -- mcp
import assert from 'node:assert/strict';
import { addServer, EVERYTHING, FILESYSTEM, installMcpTools } from '../test/mcp-servers.ts';
import { temporaryFolder } from '../test/temporary.ts';
import { startYabby } from '../test/yabby.ts';
import { medianOf, timed } from './measures.ts';

const endings: (() => unknown)[] = [];
const t = { after: (ending: () => unknown) => endings.push(ending) };
const yabby = await startYabby(t);
const show = (name: string, ms: number) => console.log(`${ms.toFixed(0).padStart(6)} ms  ${name}`);
let steps = 0;

async function step(name: string, input: object) {
  let [replied, took] = [0, 0];
  yabby.claude.respond(() => {
    took = performance.now() - replied;
    if (replied) return 'Done.';
    replied = performance.now();
    return { calls: [{ name, input }] };
  });
  const [call] = (await yabby.ask('Go.', { sessionKey: `step ${steps++}` })).calls;
  assert.equal(call.state, 'done', call.output);
  return took;
}

async function firstAndWarm(title: string, server: string, tool: string, input: () => object) {
  await yabby.call('grants.add', { rule: { kind: 'mcp', server, tool, afterUntrusted: true } });
  const call = () => step(`${server}__${tool}`, input());
  show(`${title}: first call after a restart`, await medianOf(3, () => yabby.restart().then(call)));
  show(`${title}: warm call`, await medianOf(21, call));
}

const toolsOf = (count: number) =>
  Array.from({ length: count }, (_, at) => ({
    name: `tool${at}`,
    description: `Look up record ${at} of kind ${at % 50}. ${'It returns the fields that were asked for. '.repeat(8)}`,
    inputSchema: { type: 'object', properties: { id: { type: 'string', description: 'The id of the record.' } } },
  }));

await addServer(yabby, 'everything', { command: 'node', args: [EVERYTHING] });
await firstAndWarm('server-everything', 'everything', 'echo', () => ({ message: 'hi' }));

for (const count of [200, 5000]) {
  const folder = temporaryFolder(
    Object.fromEntries(Array.from({ length: count }, (_, at) => [`${at % 100}/${at}.txt`, `${at}`])),
  );
  await addServer(yabby, 'files', { command: 'node', args: [FILESYSTEM, folder] });
  const write = () => ({ path: `${folder}/out.txt`, content: `${steps}` });
  await firstAndWarm(`server-filesystem, writing among ${count} files`, 'files', 'write_file', write);
}

for (const count of [200, 2000]) {
  await installMcpTools(t, yabby, 'remote', toolsOf(count));
  await firstAndWarm(`A server of ${count} tools on loopback`, 'remote', 'tool0', () => ({}));
  show(
    `A search among ${count} tools`,
    await medianOf(5, () => step('more_tools', { find: 'look up a record of kind 7' })),
  );
  show(`Closing and opening the core with ${count} tools`, await medianOf(5, () => timed(yabby.restart)));
}
for (const ending of endings) await ending();
