// Times child tools through the whole core, from the model's reply with the call to its next request.
// Usage: npm run bench -- tools
import assert from 'node:assert/strict';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { processesOf } from '../test/sandbox.ts';
import { writeFiles } from '../test/temporary.ts';
import { until } from '../test/until.ts';
import { acceptTool, addTool, dropTool } from '../test/users-tools.ts';
import { startYabby } from '../test/yabby.ts';
import { median, timed } from './measures.ts';

const STEPS = 11;

const endings: (() => unknown)[] = [];
const numbered = (count: number) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`in/${index % 100}/${index}.txt`, 'word '.repeat(200)]),
  );
const yabby = await startYabby({ after: (ending: () => unknown) => endings.push(ending) }, { files: numbered(200) });
const show = (name: string, ms: number) => console.log(`${ms.toFixed(0).padStart(6)} ms  ${name}`);

async function step(title: string, name: string, input: object) {
  const times: number[] = [];
  const stalls = monitorEventLoopDelay();
  for (let count = 0; count < STEPS; count++) {
    let replied = 0;
    yabby.claude.respond(() => {
      if (replied) return times.push(performance.now() - replied) && 'Done.';
      replied = performance.now();
      return { calls: [{ name, input }] };
    });
    if (count === 1) stalls.enable();
    const [call] = (await yabby.ask('Go.', { sessionKey: `${title} ${count}` })).calls;
    assert.equal(call.state, 'done', call.output);
  }
  stalls.disable();
  show(`${title} (longest stall ${(stalls.max / 1e6).toFixed(0)} ms)`, median(times));
}

await addTool(yabby, 'bash', 'echo {}');
await step('A bash tool', 'bash', {});
for (const language of ['javascript', 'python']) {
  await yabby.call('tools.create', { name: language, language });
  await step(`The ${language} starter`, language, { path: 'in/0/0.txt' });
}
writeFiles(yabby.folder, { 'a.csv': 'item,cost\ntea,2' });
await step('excel_analyzer, on one row', 'excel_analyzer', { path: 'a.csv' });
await addTool(yabby, 'save', 'head -c 10M /dev/urandom >"$to"; echo {}', { paths: { write: ['to'] } });
await step('Writing 10 MiB', 'save', { to: 'out.bin' });
await addTool(yabby, 'many', 'echo {}', { input_schema: { properties: { all: 'array' } }, paths: { read: ['all'] } });
await step('Reading 200 paths', 'many', { all: Object.keys(numbered(200)) });
await step('A search', 'more_tools', { find: 'count words' });

await addTool(yabby, 'hang', 'for _ in {1..50}; do setsid sleep 90 & done; wait');
const sleepers = () => processesOf(yabby.env.HOME).filter((line) => line === 'sleep 90').length;
yabby.claude.respond(() => ({ calls: [{ name: 'hang', input: {} }] }));
await yabby.send('Go.');
await until(() => sleepers() === 50);
const stop = () => yabby.call('chat.abort', { sessionKey: 'main' }).then(() => until(() => sleepers() === 0));
show('Stop, with 50 children', await timed(stop));

for (let index = 0; index < 100; index++) dropTool(yabby.env.YABBY_HOME, `other_${index}`, '');
writeFiles(dropTool(yabby.env.YABBY_HOME, 'large', 'echo {}'), numbered(10_000));
show('First look at 100 more tools and one of 10,000 files', await timed(() => acceptTool(yabby, 'large')));
await step('The tool of 10,000 files', 'large', {});
await step('A bash tool among those', 'bash', {});
await step('A search among those', 'more_tools', { find: 'count words' });

const offered = JSON.parse(yabby.claude.rawRequests.at(-1)).tools.find(({ name }) => name === 'more_tools');
console.log(`more_tools is ${countTokens(JSON.stringify(offered))} tokens`);
for (const ending of endings) await ending();
