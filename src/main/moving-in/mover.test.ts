import assert from 'node:assert/strict';
import { appendFileSync, cpSync, readdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { filesHolding, startRemembering } from '../../../test/memory.ts';
import { job, KEYS, skill, snapshotOf, writeDatabase, writeOpenClaw } from '../../../test/old-homes.ts';
import { temporaryFolder, writeFiles } from '../../../test/temporary.ts';

async function start(t, folder, settings = { secretStore: 'file' }) {
  const yabby = await startRemembering(t, { settings, env: { ANTHROPIC_API_KEY: undefined } });
  const root = path.join(yabby.env.HOME, folder);
  return Object.assign(yabby, {
    root,
    at: (...parts) => path.join(root, ...parts),
    move: async (more) => (await yabby.call('import.run', { path: root, ...more })).moves,
    instructions: async (agent = null) => (await yabby.call('memory.instructions', { agent })).text,
    async schedules() {
      const all = (await yabby.call('schedules.list')).filter(({ builtIn }) => !builtIn);
      assert.ok(all.every(({ paused, nextAt, grants }) => paused && nextAt === null && grants.length === 0));
      return Object.fromEntries(all.map((each) => [each.name, each]));
    },
  });
}

const named = (moves, outcome) => moves.filter((move) => move.outcome === outcome).map(({ name }) => name);

function assertSkipped(moves, reasons) {
  for (const [name, reason] of Object.entries(reasons))
    assert.match(
      moves.find((move) => move.name === name && move.outcome === 'skipped')?.detail ?? `no ${name}`,
      reason,
    );
}

test('a running OpenClaw is previewed, brought as previewed, and left exactly as it was', async (t) => {
  const yabby = await start(t, '.openclaw');
  const running = writeOpenClaw(yabby.root);
  t.after(() => running.close());
  await yabby.call('memory.instruct', { text: 'Be brief.' });
  const [before, agents] = [snapshotOf(yabby.root), await yabby.call('agents.list')];
  assert.deepEqual(await yabby.call('import.find'), [{ program: 'openclaw', path: yabby.root }]);

  const preview = await yabby.move({ dryRun: true });
  const stored = [await yabby.texts(), await yabby.call('mcp.list'), await yabby.call('schedules.list')];
  assert.deepEqual([stored, await yabby.call('agents.list')], [[[], [], []], agents]);
  assert.deepEqual(await yabby.move(), preview);
  assert.deepEqual(snapshotOf(yabby.root), before);
  assertSkipped(preview, {
    'workspace/SOUL.md': /template/,
    'Parts of workspace/AGENTS.md': /: Memory\./,
    'Parts of workspace/USER.md': /superseded/,
    'workspace/memory/01-02-2026.md': /could be/,
    'The channel telegram': /share a bot/,
    ...{ broken: /neither/, weather: /already/, Gone: /passed/, Disk: /command/, Upkeep: /own upkeep/ },
  });

  assert.match(
    await yabby.instructions(),
    /^Be brief\.\n\nYour name: Pinch\n\n# AGENTS.*\n\n## Units\n\nUse metric units\.$/,
  );
  assert.deepEqual(await yabby.texts({ layer: 'profile' }), ['Prefer short answers.']);
  assert.deepEqual(
    (await yabby.memories({ layer: 'journal' })).map(({ day, text }) => [day, text]),
    [['2026-12-01', 'Booked the train']],
  );
  assert.deepEqual(
    [await yabby.instructions('worker-2'), await yabby.texts({ agent: 'worker-2' })],
    ['Be formal.', ['The client is in Leeds']],
  );
  const skills = (await yabby.call('skills.list')).filter(({ origin }) => origin === 'added');
  assert.deepEqual(
    skills.map(({ name, on }) => [name, on]),
    [
      ['dozing', false],
      ['weather', true],
    ],
  );
  assert.deepEqual(
    skills[0].keys.map(({ name, source }) => [name, source]),
    [['NAP_TOKEN', 'file']],
  );
  const { Brief, Inbox, Dentist, ...others } = await yabby.schedules();
  assert.deepEqual(
    [Brief.when.cron, Brief.zone, Inbox.when.minutes, Inbox.agent, Inbox.deliver.to, Dentist.does, others],
    ['0 9 * * 1-5', 'Europe/Berlin', 120, 'worker-2', 'history', 'remind', {}],
  );
  const { on, checklist } = await yabby.call('heartbeat.get');
  assert.deepEqual([on, checklist], [false, '- Is the disk full?']);

  const [server] = await yabby.call('mcp.list');
  const keys = Object.fromEntries(server.keys.map(({ name, source }) => [name, source]));
  assert.deepEqual([server.state, keys], ['needs-key', { NOTES_API_KEY: 'file', ANTHROPIC_API_KEY: null }]);
  assert.equal((await yabby.call('secrets.get')).sources.anthropic, 'file');
  const holders = Object.values(KEYS).map((key) => filesHolding(yabby.env.YABBY_HOME, key));
  assert.deepEqual(holders, [['secrets.json'], ['secrets.json'], ['secrets.json'], []]);
  assert.ok(!Object.values(KEYS).some((key) => JSON.stringify([preview, yabby.events]).includes(key)));
});

test('a second import adds nothing, not even what was deleted here, and then only what is new there', async (t) => {
  const yabby = await start(t, '.openclaw');
  writeOpenClaw(yabby.root).close();
  const first = await yabby.move();
  assert.deepEqual(readdirSync(yabby.at('state')), ['openclaw.sqlite']);
  const copy = `${yabby.root}-copy`;
  cpSync(yabby.root, copy, { recursive: true });
  assert.deepEqual(named(await yabby.move({ path: copy }), 'new'), []);
  await yabby.call('memory.forget', { ids: (await yabby.memories({ query: 'shed' })).map(({ id }) => id) });
  await yabby.call('schedules.remove', { id: (await yabby.schedules()).Brief.id });
  await yabby.call('mcp.remove', { name: 'notes' });
  const [texts, instructions] = [await yabby.texts(), await yabby.instructions()];
  const second = await yabby.move();
  assert.deepEqual([named(second, 'new'), named(second, 'there')], [[], named(first, 'new')]);

  appendFileSync(yabby.at('workspace', 'MEMORY.md'), '- Zebras are new\n');
  appendFileSync(yabby.at('workspace', 'AGENTS.md'), 'And Celsius.\n');
  const third = await yabby.move();
  assertSkipped(third, { 'workspace/AGENTS.md': /changed since/, '1 line of workspace': /deleted here.*MEMORY\.md:1/ });
  assert.deepEqual([await yabby.texts(), await yabby.instructions()], [[...texts, 'Zebras are new'], instructions]);
  assert.deepEqual(
    [Object.keys(await yabby.schedules()).sort(), await yabby.call('mcp.list')],
    [['Dentist', 'Inbox'], []],
  );
});

test('an older OpenClaw is read from its files, and one that is broken keeps nothing else from coming', async (t) => {
  const yabby = await start(t, '.clawdbot');
  const jobs = [
    job('Seconds', { kind: 'cron', expr: '0 30 7 * * *' }),
    job('Odd', { kind: 'cron', expr: '99 * * * *' }),
    job('Fast', { kind: 'every', everyMs: 5000 }),
    { name: 'Half' },
  ];
  writeFiles(yabby.root, {
    'clawdbot.json': `{ "gateway": { "token": "${KEYS.bot}" \n oops }`,
    'cron/jobs.json': `\uFEFF${JSON.stringify({ version: 1, jobs })}`,
    'state/openclaw.sqlite': 'This is not a database, though it is named as one.',
    'workspace/heartbeat.md': '# HEARTBEAT.md\n\n# Keep this file empty.\n',
    'workspace/TOOLS.md': Buffer.from('\uFEFF打印机在书房。', 'utf16le'),
    'workspace/AGENTS.md': 'Long. '.repeat(4000),
    '../.ssh/id': 'A private key',
  });
  symlinkSync(yabby.at('..', '.ssh', 'id'), yabby.at('workspace', 'MEMORY.md'));
  const moves = await yabby.move();
  assertSkipped(moves, {
    'clawdbot.json': /not valid JSON at line 2/,
    'state/openclaw.sqlite': /not a database/,
    'workspace/MEMORY.md': /credentials/,
    'workspace/AGENTS.md': /20,000 characters/,
    "The heartbeat's checklist": /Nothing is on it/,
    ...{ Odd: /99/, Fast: /minute/, Half: /"schedule" is missing/ },
  });
  assert.deepEqual(
    [await yabby.instructions(), (await yabby.schedules()).Seconds.when.cron],
    ['打印机在书房。', '30 7 * * *'],
  );
  await assert.rejects(yabby.call('import.run', { path: yabby.folder }), /has no openclaw\.json/);
});

test('a copy of an OpenClaw folder is read, and not the original that its settings name', async (t) => {
  const yabby = await start(t, '.openclaw');
  writeOpenClaw(yabby.root).close();
  const copy = temporaryFolder();
  cpSync(yabby.root, copy, { recursive: true });
  writeFiles(copy, { 'workspace/MEMORY.md': '- From the copy' });
  const moves = await yabby.move({ path: path.join(copy, 'openclaw.json'), only: ['memory'] });
  assert.deepEqual(await yabby.texts({ layer: 'note', agent: null }), ['From the copy']);
  assert.deepEqual([new Set(moves.map(({ kind }) => kind)), await yabby.schedules()], [new Set(['memory']), {}]);
});

test("NanoClaw's first version: the main group is shared, and each other group becomes an agent", async (t) => {
  const yabby = await start(t, 'nanoclaw');
  writeFiles(yabby.root, {
    '.env': 'TZ=Asia/Shanghai\nANTHROPIC_API_KEY=sk-ant-oat01-dummy',
    'groups/telegram_main/CLAUDE.md':
      '# Andy\n\nBe kind.\nSee /workspace/group.\n\n## Container Mounts\n\nA table.\n\n## Food\n\nNo nuts.',
    'groups/telegram_main/customers.md': '- The bakery pays late',
    'groups/家人/CLAUDE.md': 'Speak Chinese.',
    'container/skills/agent-browser/SKILL.md': skill('agent-browser'),
    'data/sessions/telegram_main/.claude/skills/invoices/SKILL.md': skill('invoices'),
    '../elsewhere.md': '- Not for the container',
  });
  symlinkSync(yabby.at('..', 'elsewhere.md'), yabby.at('groups', '家人', 'notes.md'));
  const task = (id, schedule_type, schedule_value, more) => ({
    id,
    prompt: id,
    group_folder: 'telegram_main',
    status: 'active',
    schedule_type,
    schedule_value,
    ...more,
  });
  writeDatabase(yabby.at('store', 'messages.db'), {
    registered_groups: [
      { folder: 'telegram_main', name: 'Me', is_main: 1 },
      { folder: '家人', name: 'Family' },
    ],
    scheduled_tasks: [
      task('Weekly', 'cron', '0 9 * * 1', { script: 'true' }),
      task('Hourly', 'interval', '3600000', { group_folder: '家人', status: 'paused' }),
      task('Once', 'once', '2099-01-01T09:00:00', { next_run: '2099-01-01T01:00:00.000Z' }),
      task('Over', 'once', '2020-01-01T09:00:00', { status: 'completed' }),
    ],
  }).close();
  const before = snapshotOf(yabby.root);
  const moves = await yabby.move();
  assert.deepEqual(snapshotOf(yabby.root), before);
  assertSkipped(moves, {
    'groups/家人/notes.md': /outside the folder/,
    'agent-browser': /container/,
    ANTHROPIC_API_KEY: /subscription/,
  });
  assert.match(moves.find(({ name }) => name === 'Weekly').detail, /script is not brought/);
  assert.equal(await yabby.instructions(), '# Andy\n\nBe kind.\n\n## Food\n\nNo nuts.');
  assert.deepEqual([await yabby.texts(), named(moves, 'new').includes('invoices')], [['The bakery pays late'], true]);
  const { Weekly, Hourly, Once, ...others } = await yabby.schedules();
  assert.deepEqual(
    [Weekly.zone, Hourly.when.minutes, Once.when.at, others],
    ['Asia/Shanghai', 60, Date.UTC(2099, 0, 1, 1), {}],
  );
  const family = (await yabby.call('agents.list')).find(({ id }) => id === Hourly.agent);
  assert.deepEqual([family.name, family.instructions, family.memory], ['Family', 'Speak Chinese.', 'own']);
});

test("NanoClaw's second version is found by its service, and read past its generated files and dead links", async (t) => {
  const yabby = await start(t, 'code/assistant');
  writeFiles(yabby.env.HOME, {
    '.config/systemd/user/nanoclaw-v2-ab12.service': `[Service]\nWorkingDirectory=${yabby.root}\n`,
  });
  writeFiles(yabby.at('groups', 'dm-with-me'), {
    'CLAUDE.md': 'Generated words.',
    'instructions.prepend.md': 'Be dry.',
    'memory/index.md': '# Memory\n\n- Likes tea\n- [People](people/index.md)\n',
    'memory/system/definition.md': 'How memory works.',
    'memory/people/landlord.md': '---\ntype: person\n---\n\nCalls on Fridays.\n',
  });
  symlinkSync('/app/CLAUDE.md', yabby.at('groups', 'dm-with-me', 'shared.md'));
  writeDatabase(yabby.at('data', 'v2.db'), {
    agent_groups: [{ id: 'ag-1', name: 'Andy', folder: 'dm-with-me' }],
    container_configs: [
      { agent_group_id: 'ag-1', mcp_servers: '{"time":{"command":"uvx","args":["mcp-server-time"]}}' },
    ],
  }).close();
  const task = (id, status, more) => ({
    id,
    series_id: 'news',
    kind: 'task',
    status,
    recurrence: '0 8 * * *',
    content: '{"prompt":"News"}',
    ...more,
  });
  writeDatabase(yabby.at('data', 'v2-sessions', 'ag-1', 'sess-1', 'inbound.db'), {
    messages_in: [
      task('1', 'completed'),
      task('2', 'pending'),
      task('3', 'pending', {
        series_id: '3',
        recurrence: null,
        process_after: '2099-01-01 09:00:00',
        content: 'Plain',
      }),
      task('4', 'pending', { kind: 'chat' }),
    ],
  }).close();
  assert.deepEqual(await yabby.call('import.find'), [{ program: 'nanoclaw', path: yabby.root }]);
  const moves = await yabby.move();
  assertSkipped(moves, { 'groups/dm-with-me/CLAUDE.md': /generates/, 'groups/dm-with-me/shared.md': /link/ });
  assert.deepEqual(
    [await yabby.instructions(), await yabby.texts({ agent: null })],
    ['Be dry.', ['Calls on Fridays.', 'Likes tea']],
  );
  const { News, Plain, ...others } = await yabby.schedules();
  assert.deepEqual([News.when.cron, Plain.when.at, others], ['0 8 * * *', Date.UTC(2099, 0, 1, 9), {}]);
  assert.deepEqual(
    (await yabby.call('mcp.list')).map(({ name, state }) => [name, state]),
    [['time', 'off']],
  );
});
