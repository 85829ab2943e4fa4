// `npm run bench -- memory`: the core in this process, with few memories and with many.
import assert from 'node:assert/strict';
import { startRemembering } from '../test/memory.ts';
import { writeFiles } from '../test/temporary.ts';
import { medianOf, sentence, timed, withStall } from './measures.ts';

const SIZES = [0, 1000, 10_000];

const bullets = (from, to) => Array.from({ length: to - from }, (_, at) => `- ${sentence(from + at)}\n`).join('');

async function measure(size) {
  const cleanUps = [];
  const yabby = await startRemembering({ after: (each) => cleanUps.push(each) }, { claude: { strict: false } });
  const path = yabby.folder;
  writeFiles(path, { 'USER.md': bullets(0, size / 2), 'MEMORY.md': bullets(size / 2, size) });
  let sent = 0;
  async function turn() {
    const ended = Promise.withResolvers();
    const stop = yabby.core.subscribe(
      ({ event, payload }) => event === 'chat' && payload.state === 'final' && ended.resolve(),
    );
    await yabby.send(sentence(-++sent), { sessionKey: `talk-${Math.floor(sent / 10)}` });
    await ended.promise;
    stop();
  }
  const usual = async (work) => (await medianOf(41, () => timed(work))).toFixed(1);
  await turn();
  const figures = { Import: await withStall(() => yabby.call('memory.importFiles', { path })) };
  assert.equal((await yabby.call('memory.list')).total, size);
  figures['The turn after it'] = await withStall(turn);
  await yabby.restart();
  figures['The first turn after a start'] = await withStall(turn);
  figures['A warm turn'] = await usual(turn);
  figures['A page of the Memory screen'] = await usual(() => yabby.call('memory.list', { layer: 'note', kept: true }));
  figures['A search there'] = await usual(() => yabby.call('memory.list', { query: sentence(++sent).slice(0, 9) }));
  figures.Export = await withStall(() => yabby.call('memory.exportFiles', { path, overwrite: true }));
  figures['Import, with nothing changed'] = await withStall(() => yabby.call('memory.importFiles', { path }));
  const { id } = await yabby.add('Is a patent lawyer');
  figures['Forgetting one'] = await withStall(() => yabby.call('memory.forget', { ids: [id] }));
  figures['Forgetting all'] = await withStall(() => yabby.call('memory.clear'));
  for (const cleanUp of cleanUps) await cleanUp();
  return figures;
}

async function benchMemory() {
  const columns = [];
  for (const size of SIZES) columns.push(await measure(size));
  console.log(`| In ms (longest stall of the main thread) | ${SIZES.join(' | ')} |\n|---|---|---|---|`);
  for (const name of Object.keys(columns[0]))
    console.log(`| ${name} | ${columns.map((each) => each[name]).join(' | ')} |`);
}

await benchMemory();
