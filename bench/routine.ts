// `npm run bench -- routine`: moving in from OpenClaw, and a daily round, at a usual size and at ten times that.
import assert from 'node:assert/strict';
import path from 'node:path';
import { skill, writeOpenClaw } from '../test/old-homes.ts';
import { DAY, startRoutine } from '../test/routine.ts';
import { writeFiles } from '../test/temporary.ts';
import { sentence, withStall } from './measures.ts';

const lines = (count, from) => Array.from({ length: count }, (_, at) => `- ${sentence(from + at)}\n`).join('');
const some = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, at) => entry(at)));

async function measure(scale) {
  const cleanUps = [];
  const options = { settings: { secretStore: 'file' }, claude: { strict: false } };
  const yabby = await startRoutine({ after: (each) => cleanUps.push(each) }, options);
  const root = path.join(yabby.env.HOME, '.openclaw');
  writeOpenClaw(root).close();
  const dayAt = (back) => new Date(Date.UTC(2026, 10, 30 - back)).toISOString().slice(0, 10);
  writeFiles(path.join(root, 'workspace'), {
    ...some(180 * scale, (day) => [`memory/${dayAt(day)}.md`, lines(15, day * 15)]),
    ...some(20 * scale, (number) => [`skills/s${number}/SKILL.md`, skill(`s${number}`, lines(50, number))]),
  });
  const move = (dryRun) => withStall(() => yabby.call('import.run', { path: root, dryRun }));
  const figures = { Preview: await move(true), Import: await move(false), 'A second import': await move(false) };
  assert.ok((await yabby.call('memory.list')).total >= 2700 * scale);

  for (let turn = 0; turn < 30 * scale; turn++)
    await yabby.ask(lines(3, -turn), { sessionKey: `talk-${turn % (5 * scale)}` });
  let entry = 0;
  yabby.claude.respond(() => lines(3, 1e6 + 3 * entry++));
  yabby.clock.advance(DAY);
  figures['A round, without the model'] = await withStall(() => yabby.call('rounds.run'));
  figures['Its requests'] = entry;
  for (const cleanUp of cleanUps) await cleanUp();
  return figures;
}

const columns = [await measure(1), await measure(10)];
console.log('| In ms (longest stall of the main thread) | Usual | Ten times |\n|---|---|---|');
for (const name of Object.keys(columns[0]))
  console.log(`| ${name} | ${columns.map((each) => each[name]).join(' | ')} |`);
