// `npm run bench -- browser-terminal`: the `browser` and `terminal` tools, with pages on loopback.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { startBrowsing } from '../test/browsing.ts';
import { writeFiles } from '../test/temporary.ts';
import { medianOf, timed } from './measures.ts';

const cleanUps = [];
const rows = (count) =>
  `<table>${Array.from({ length: count }, (_, row) => `<tr><td>Item ${row}<td><a href="/item/${row}">Open</a>`).join('')}`;
const sizes = [100, 1000, 10_000];
const pages = Object.fromEntries(sizes.map((count) => [`http://shop.test/${count}`, rows(count)]));
const yabby = await startBrowsing({ after: (cleanUp) => cleanUps.push(cleanUp) }, pages);
const stalls = monitorEventLoopDelay({ resolution: 5 });
stalls.enable();

async function measure(name, times, tool, input) {
  async function use() {
    const call = await yabby.use(tool, typeof input === 'function' ? input() : input, {
      answer: () => 'allow',
      sessionKey: tool === 'browser' ? 'web' : 'main',
    });
    if (call.state !== 'done') throw new Error(`${name}: ${call.output}`);
  }
  stalls.reset();
  const time = await medianOf(times, () => timed(use));
  console.log(`| ${name} | ${Math.round(time)} ms | ${Math.round(stalls.max / 1e6)} ms |`);
}

console.log('| Step | Time | Longest stall |\n|---|---|---|');
await yabby.ask('Warm up.');
const opening = (count) => ({ action: 'open', url: `http://shop.test/${count}` });
await measure('The first page, with the start of the browser', 1, 'browser', opening(100));
for (const count of sizes) await measure(`A table of ${count} rows with a link in each`, 3, 'browser', opening(count));

const writing = () => ({ path: 'note.txt', content: String(Math.random()) });
await measure('`write_file`, with no terminal', 5, 'write_file', writing);
await measure('Starting the first terminal', 1, 'terminal', {
  action: 'start',
  command: 'echo go; bash --norc',
  until: 'go',
});
let sum = 1000;
const adding = () => ({ action: 'send', text: `echo $((${sum}+1))`, until: String(++sum) });
for (const files of [100, 5000]) {
  writeFiles(
    yabby.folder,
    Object.fromEntries(Array.from({ length: files }, (_, at) => [`src/${at % 50}/${at}.txt`, 'x'])),
  );
  await measure(`A line and its answer, among ${files} files`, 5, 'terminal', adding);
  await measure(`\`write_file\` beside that terminal`, 5, 'write_file', writing);
}
await measure('Printing 7 MB', 1, 'terminal', {
  action: 'send',
  text: 'seq 1000000; echo $((6*7))x',
  until: '42x',
  seconds: 120,
});
for (const cleanUp of cleanUps.reverse()) await cleanUp();
