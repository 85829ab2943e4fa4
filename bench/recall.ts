// `npm run bench -- recall [--data FOLDER] [--messages N]`, through `memory.import` and `memory.search`.
// FOLDER holds SET.corpus.jsonl ({group, id, session, time, speaker, text}) and SET.questions.jsonl
// ({group, question, evidence, category}). `--messages 0` leaves out the timings.

import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { parseArgs } from 'node:util';
import { call } from '../src/contract/call.ts';
import { openCore } from '../src/main/compose.ts';
import { cleanEnvironment } from '../test/environment.ts';
import { report, timed } from './measures.ts';

const QUERIES = 200;
const IMPORTED_AT_ONCE = 20_000;

const open = (env = cleanEnvironment()) => openCore({ host: 'command', env });
const percent = (shares) => ((100 * shares.reduce((sum, share) => sum + share)) / shares.length).toFixed(1);
const p95 = (times) => times.toSorted((one, other) => one - other)[Math.floor(times.length * 0.95)];

/** For each question, the share of its evidence among the first ten hits. Each group has a data folder to itself. */
async function sharesFound(corpus, questions) {
  const core = await open();
  await call(core, 'memory.import', { messages: corpus.map((line) => ({ ...line, conversation: line.session })) });
  const shares = [];
  for (const { question, evidence } of questions) {
    const hits = await call(core, 'memory.search', { query: question, limit: 10 });
    shares.push(evidence.filter((id) => hits.some((hit) => hit.id === id)).length / evidence.length);
  }
  await core.close();
  return shares;
}

async function benchQuality(folder) {
  const lines = (name) => readFileSync(path.join(folder, name), 'utf8').trim().split('\n').map(JSON.parse);
  console.log('| Set | Group | Questions | Recall@10 |\n|---|---|---|---|');
  for (const set of readdirSync(folder).flatMap((name) => /^(.+)\.corpus\.jsonl$/.exec(name)?.[1] ?? [])) {
    const questions = lines(`${set}.questions.jsonl`).filter(
      ({ category, evidence }) => category !== 'adversarial' && evidence.length > 0,
    );
    const corpus = Map.groupBy(lines(`${set}.corpus.jsonl`), (line) => line.group);
    const all = [];
    for (const [group, asked] of Map.groupBy(questions, (question) => question.group)) {
      const shares = await sharesFound(corpus.get(group), asked);
      console.log(`| ${set} | ${group} | ${shares.length} | ${percent(shares)} |`);
      all.push(...shares);
    }
    console.log(`| ${set} | all | ${all.length} | ${percent(all)} |`);
  }
  console.log();
}

/** Made-up words with the frequencies of real ones (Zipf's law), none of them a stop word. One text in five is Chinese. */
function writer() {
  let seed = 1;
  const random = () => {
    seed = (seed * 48_271) % 0x7fffffff;
    return seed / 0x7fffffff;
  };
  const rank = (among) => Math.floor(10 * (among / 10) ** random()) - 10;
  const word = () => `w${rank(50_000).toString(36)}`;
  const character = () => String.fromCodePoint(0x5000 + rank(4000));
  return (words) =>
    random() < 0.2
      ? Array.from({ length: words * 2 }, character).join('')
      : Array.from({ length: words }, word).join(' ');
}

async function benchSpeed(count) {
  const write = writer();
  const env = cleanEnvironment();
  let core = await open(env);
  const search = (query) => timed(() => call(core, 'memory.search', { query, limit: 10 }));
  let importing = 0;
  for (let from = 0; from < count; from += IMPORTED_AT_ONCE) {
    const messages = Array.from({ length: Math.min(IMPORTED_AT_ONCE, count - from) }, (_, index) => {
      const id = from + index;
      const time = Date.UTC(2024, 0, 1) + id * 60_000;
      return {
        id,
        conversation: Math.floor(id / 40),
        time,
        speaker: id % 2 ? 'guest' : 'host',
        text: write(5 + (id % 30)),
      };
    });
    importing += await timed(() => call(core, 'memory.import', { messages }));
  }
  await core.close();
  core = await open(env);
  const cold = await search(write(6));
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  const times = [];
  for (let at = 0; at < QUERIES; at++) {
    times.push(await search(`${at % 2 ? 'guest ' : ''}${write(2 + (at % 8))}${at % 5 ? '' : ' in February 2024'}`));
  }
  stalls.disable();
  await core.close();

  const messages = `${count.toLocaleString('en')} messages`;
  console.log('| Measure | Yabby | Goal | |\n|---|---|---|---|');
  report(`Search of ${messages}, 95th percentile of ${QUERIES}`, p95(times), count > 100_000 ? 100 : 20, 'ms');
  report('Longest stall of the main thread meanwhile', stalls.max / 1e6, 50, 'ms');
  console.log(`| First search, which starts the thread and reads the index | ${cold.toFixed(0)} ms | | |`);
  console.log(`| Import and indexing | ${(importing / 1000).toFixed(1)} s | | |`);
  console.log(`| Database | ${(statSync(core.paths.database).size / 2 ** 20).toFixed(0)} MiB | | |`);
}

async function benchRecall({ data, messages = '100000' }) {
  if (data) await benchQuality(data);
  if (Number(messages) > 0) await benchSpeed(Number(messages));
}

await benchRecall(parseArgs({ options: { data: { type: 'string' }, messages: { type: 'string' } } }).values);
