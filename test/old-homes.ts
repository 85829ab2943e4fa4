import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import { writeFiles } from './temporary.ts';

export const KEYS = {
  skill: 'a-key-of-one-skill',
  claude: 'sk-ant-api03-dummy-0000000000000000',
  server: 'dummy-server-key-1',
  bot: '1234:dummy-bot-token',
};

export const skill = (name, body = 'Do it well.') => `---\nname: ${name}\ndescription: About ${name}\n---\n${body}\n`;

/** Every entry of a folder, with its content and the time of its last change. */
export const snapshotOf = (folder) =>
  ['.', ...readdirSync(folder, { recursive: true })].sort().map((name) => {
    const facts = lstatSync(path.join(folder, name));
    return [
      name,
      facts.ctimeMs,
      facts.isFile() && !name.endsWith('-shm') && readFileSync(path.join(folder, name), 'hex'),
    ];
  });

/** Writes tables whose columns are those of their rows. It stays open, so they are still in its log. */
export function writeDatabase(file, tables) {
  mkdirSync(path.dirname(file), { recursive: true });
  const database = new Database(file);
  database.pragma('journal_mode = WAL');
  for (const [table, rows] of Object.entries(tables)) {
    const columns = [...new Set(rows.flatMap(Object.keys))];
    database.exec(`CREATE TABLE ${table} (${columns})`);
    const insert = database.prepare(`INSERT INTO ${table} VALUES (${columns.map(() => '?')})`);
    for (const row of rows) insert.run(columns.map((column) => row[column] ?? null));
  }
  return database;
}

export const job = (name, schedule, more) => ({
  ...{ id: `id-${name}`, name, enabled: true, agentId: 'main', schedule },
  payload: { kind: 'agentTurn', message: `Do ${name}.` },
  ...more,
});

const TEMPLATE = '# SOUL.md - Who You Are\n\nWords that nobody has changed.\n';

/** A folder in the shapes that OpenClaw 2026.9 writes. Returns its open database. */
export function writeOpenClaw(root) {
  writeFiles(root, {
    'openclaw.json': `// Edited by hand
      { agents: { entries: { main: { workspace: ${JSON.stringify(path.join(root, 'workspace'))} }, worker: { name: 'Work' } } },
        mcp: { $include: './servers.json5' }, skills: { entries: { dozing: { enabled: false, apiKey: '\${SKILL_KEY}' } } },
        channels: { telegram: { botToken: '${KEYS.bot}' } }, }`,
    'servers.json5': `{ servers: {
      notes: { command: 'node', args: ['notes.js'], env: { NOTES_API_KEY: '\${NOTES_KEY}', OTHER_TOKEN: '\${ANTHROPIC_API_KEY}' } },
      broken: { transport: 'stdio' } } }`,
    '.env': `NOTES_KEY="${KEYS.server}"\nSKILL_KEY=${KEYS.skill}\n`,
    'workspace/SOUL.md': TEMPLATE,
    'workspace/IDENTITY.md': '# IDENTITY.md - Who Am I?\n\n- **Name:** Pinch\n- **Vibe:**\n  _(fill this in)_\n',
    'workspace/AGENTS.md':
      '# AGENTS.md - Your Workspace\n\n## Memory\n\nWrite to MEMORY.md.\n\n## Units\n\nUse metric units.\n',
    'workspace/USER.md':
      '# USER.md - User Model\n\n<!-- observed: 2026-01-01 | status: superseded -->\n\n- Prefer long answers.\n\n<!-- observed: 2026-05-01 | status: active -->\n\n- Prefer short answers.\n',
    'workspace/MEMORY.md': `- The NAS is called shed\r\n- The bot has ${KEYS.bot}\r\n`,
    'workspace/memory/2026-12-01.md': '# 2026-12-01\n\n- Booked the train\n',
    'workspace/memory/01-02-2026.md': '- Which day?\n',
    'workspace/skills/weather/SKILL.md': skill('weather'),
    'skills/weather/SKILL.md': skill('weather', 'An older copy.'),
    'skills/dozing/SKILL.md': skill('dozing').replace('\n---', '\nmetadata: {openclaw: {primaryEnv: NAP_TOKEN}}\n---'),
    'workspace-worker/SOUL.md': 'Be formal.',
    'workspace-worker/MEMORY.md': '- The client is in Leeds\n',
  });
  const jobs = [
    job(
      'Brief',
      { kind: 'cron', expr: '0 9 * * 1-5', tz: 'Europe/Berlin' },
      { delivery: { mode: 'announce', channel: 'telegram' } },
    ),
    job('Inbox', { kind: 'every', everyMs: 7_200_000 }, { agentId: 'worker', delivery: { mode: 'none' } }),
    job('Dentist', { kind: 'at', at: '2099-06-01T08:00:00.000Z' }, { payload: { kind: 'systemEvent', text: 'Call.' } }),
    job('Gone', { kind: 'at', at: '2020-06-01T08:00:00.000Z' }),
    job('Disk', { kind: 'cron', expr: '0 3 * * *' }, { payload: { kind: 'command', argv: ['df'] } }),
    job('Upkeep', { kind: 'cron', expr: '0 3 * * *' }, { declarationKey: 'memory-core:upkeep' }),
    job(
      'Beat',
      { kind: 'every', everyMs: 1_800_000 },
      { declarationKey: 'heartbeat:main', payload: { kind: 'heartbeat' } },
    ),
  ];
  const profiles = { 'anthropic:manual': { type: 'api_key', provider: 'anthropic', key: KEYS.claude } };
  return writeDatabase(path.join(root, 'state', 'openclaw.sqlite'), {
    cron_jobs: jobs.map((each) => ({
      job_id: each.id,
      declaration_key: each.declarationKey,
      job_json: JSON.stringify(each),
    })),
    cron_job_scratch: [{ job_id: 'id-Beat', content: '- Is the disk full?' }],
    workspace_generated_bootstrap_hashes: [{ sha256: createHash('sha256').update(TEMPLATE).digest('hex') }],
    config_machine_state: [{ state_key: 'authProfiles.store', value_json: JSON.stringify({ profiles }) }],
  });
}
