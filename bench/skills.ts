// What 200 skills and 200 MCP tools cost, and how well they are found.
// Usage: npm run bench -- skills [--skills FOLDER]... [--requests FILE] [--misses] [--search-only]
// FOLDER holds more skills, and FILE more requests, as JSON: {"name-of-skill": "a request"}.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { parseArgs } from 'node:util';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { startCommand } from '../test/command.ts';
import { installMcpTools } from '../test/mcp-servers.ts';
import { install, skillFile } from '../test/skills.ts';
import { temporaryFolder } from '../test/temporary.ts';
import { startYabby } from '../test/yabby.ts';
import { figure, median, report, timed } from './measures.ts';
import { EVERYDAY_SKILLS, SERVERS, SKILLS } from './skill-samples.ts';

const STARTS = 15;
const BODY = 'Do one step of the work, and check it.\n'.repeat(200);

const { values: options } = parseArgs({
  options: {
    skills: { type: 'string', multiple: true, default: [] },
    requests: { type: 'string' },
    misses: { type: 'boolean' },
    'search-only': { type: 'boolean' },
  },
});
const endings = [];
const t = { after: (ending) => endings.push(ending) };
const [empty, full] = [await startYabby(t), await startYabby(t)];

async function show(title, work) {
  const stalls = monitorEventLoopDelay();
  stalls.enable();
  const ms = await timed(work);
  stalls.disable();
  console.log(`${title}: ${figure(ms, 'ms')} (longest stall ${figure(stalls.max / 1e6, 'ms')})`);
}

const files = SKILLS.map(({ name, description }) => [`${name}/SKILL.md`, skillFile(name, BODY, { description })]);
const source = temporaryFolder(Object.fromEntries(files));
await show(`Reviewing and adding ${SKILLS.length} skills`, () => install(full, source));
for (const folder of options.skills) await install(full, folder);
for (const { server, tools } of SERVERS)
  await installMcpTools(
    t,
    full,
    server,
    tools.map(({ name, description }) => ({ name, description })),
  );
await full.restart();

const searches = [];
async function search(find) {
  const { output, run } = await full.use('more_tools', { find }, { sessionKey: `search ${searches.length}` });
  searches.push(run.endedAt - run.startedAt);
  return output.match(/(?<=^## ).*/gm) ?? [];
}
await show('The first search after a start, in a whole turn', () => search('merge pdf'));

const skills = SKILLS.map((skill) => ({ ...skill, name: `skill:${skill.name}` }));
const tools = SERVERS.flatMap(({ server, tools }) =>
  tools.map((tool) => ({ ...tool, name: `${server}__${tool.name}` })),
);
const given = Object.entries(options.requests ? JSON.parse(readFileSync(options.requests, 'utf8')) : {});
// One in seven of those that a template made covers every wording.
const sets = {
  'Everyday skills': skills.slice(0, EVERYDAY_SKILLS),
  'Programming skills': skills.slice(EVERYDAY_SKILLS).filter((_, at) => at % 7 === 0),
  'MCP tools': tools.filter((_, at) => at % 7 === 0),
  'Your requests': given.map(([name, fresh]) => ({ name: `skill:${name}`, fresh })),
};
console.log('\n| Requests | Tuned on | Count | First | Among those shown |\n| --- | --- | --- | --- | --- |');
for (const kind of options.misses ? ['tuned'] : ['tuned', 'fresh']) {
  for (const [title, samples] of Object.entries(sets).filter(([, [first]]) => first?.[kind])) {
    let [first, shown] = [0, 0];
    for (const { name, [kind]: request } of samples) {
      const found = await search(request);
      first += Number(found[0] === name);
      shown += Number(found.includes(name));
      if (options.misses && found[0] !== name) console.log(`  "${request}" wants ${name}, and finds ${found}`);
    }
    console.log(`| ${title} | ${kind === 'tuned' ? 'yes' : 'no'} | ${samples.length} | ${first} | ${shown} |`);
  }
}
console.log(`\nA turn with a search: ${figure(median(searches), 'ms')}\n`);

/** From starting the built command to its reply. */
async function start({ claude, env }) {
  claude.respond(() => 'OK');
  const command = startCommand(['ask', 'hi'], { env });
  const ms = await timed(() => once(command.child.stdout, 'data'));
  await command.ended;
  return ms;
}

if (!options['search-only']) {
  const large = Object.fromEntries(Array.from({ length: 4999 }, (_, at) => [`references/${at % 50}/${at}.md`, BODY]));
  const folder = temporaryFolder({ 'SKILL.md': skillFile('large'), ...large });
  await show('Reviewing and adding one skill of 5,000 files and 37 MiB', async () =>
    install(await startYabby(t), folder),
  );

  await Promise.all([empty.core.close(), full.core.close()]);
  const pairs = [];
  for (let count = 0; count < STARTS; count++) pairs.push([await start(empty), await start(full)]);
  const [bare, loaded] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  const [few, many] = [empty, full].map(({ claude }) => countTokens(claude.rawRequests.at(-1)));
  report(`The first request (empty: ${few})`, many, 2500, 'tokens');
  report(`Process start to first reply (empty: ${figure(bare, 'ms')})`, loaded, bare * 1.1, 'ms');
}
for (const ending of endings) await ending();
