import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { MIGRATIONS } from '../src/main/database/migrations.ts';
import { openDatabase } from '../src/main/database/open.ts';
import { gistOf } from '../src/main/memory/text.ts';
import { dayOf } from '../src/main/system/clock.ts';
import { pathsIn } from '../src/main/system/paths.ts';
import { temporaryFolder } from './temporary.ts';

export const DAY = 86_400_000;
const MODEL = 'claude/claude-sonnet-5-6';
const SYLLABLES = [...'bcdfghklmnprstvw'].flatMap((first) => [...'aeiou'].map((second) => first + second));
const TURNS_TO_A_SUMMARY = 50;

const wordOf = (rank) => SYLLABLES[rank % 80] + (rank < 80 ? 'n' : wordOf(Math.floor(rank / 80)));

/** Twelve words of 30,000, as unevenly used as those of a language. The same number gives the same sentence. */
export function prose(number) {
  const rank = (place) => Math.floor(30_000 ** (Math.abs(Math.sin(number * 12 + place) * 1e4) % 1));
  return `${Array.from({ length: 12 }, (_, place) => wordOf(rank(place))).join(' ')}.`;
}

export const memoryText = (id) => prose(1e6 + id);

/**
 * Makes a database as the first schema had it, with the year up to now in it. The conversations are `talk-1` and on, and
 * the last one, `long`, runs through the whole year. Two turns in five call a tool.
 */
function writeFirstSchema(paths, { conversations, messages, long, memories }) {
  const database = openDatabase(paths, MIGRATIONS.slice(0, 1));
  database.exec('PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA cache_size = -500000; BEGIN');
  const statements = {};
  const into = (table, columns) => {
    const insert = database.prepare(`INSERT INTO ${table} (${columns}) VALUES (${columns.replace(/\w+/g, '?')})`);
    statements[table] = (...values) => insert.run(values).lastInsertRowid;
  };
  into('conversations', 'key, agent_id, title, created_at, updated_at');
  into('runs', 'id, conversation_id, origin, state, model, started_at, ended_at');
  into('inbox', 'conversation_id, id, run_id');
  into('messages', 'conversation_id, run_id, role, body, created_at');
  into('model_calls', 'run_id, conversation_id, agent_id, model, day, settled, input_tokens, output_tokens, cost');
  into(
    'calls',
    'id, conversation_id, run_id, message_id, block_id, tool, input, verb, object, effects, state, result, ended_at',
  );
  into('approvals', 'id, conversation_id, run_id, call_id, fingerprint, question, offers, state, answer, asked_at');
  into('grants', 'id, rule, conversation_id, created_at');
  into('confirmed_items', 'conversation_id, call_id, place, title, text, confirmed_at');
  into('change_sets', 'run_id, conversation_id, total, tally, at, touched_at');
  into('changes', 'set_id, path, after');
  into('memories', 'layer, day, section, position, kept, version_id');
  into('memory_versions', 'memory_id, text, gist, origin, conversation_id, created_at');
  into('recall_memories', 'ref, text');

  const now = Date.now();
  const [turns, longTurns] = [messages, long].map((count) => Math.ceil(count / 2.8));
  const timeAt = (share) => Math.round(now - 60_000 - 365 * DAY * (1 - share));
  for (let id = 1; id <= conversations; id++) {
    const [key, at] = [id === conversations ? 'long' : `talk-${id}`, timeAt(id / conversations)];
    statements.conversations(key, 'default', prose(id).slice(0, 40), at, at);
  }
  const write = turnWriter(statements, { home: paths.home, memories, now });
  for (let turn = 0, inLong = 0; turn < turns; turn++) {
    const [share, at] = [turn / turns, timeAt((turn + 1) / turns)];
    if (inLong < share * longTurns) write(conversations, turn, at, inLong++);
    else write(1 + Math.floor(share * (conversations - 1)), turn, at, turn);
  }
  for (let id = 1; id <= memories; id++) {
    const [text, at, source] = [memoryText(id), timeAt(id / memories), Math.ceil((id / memories) * conversations)];
    const layer = id % 50 === 1 ? 'profile' : id % 2 ? 'note' : 'journal';
    statements.memories(layer, layer === 'journal' ? dayOf(at) : null, '', id, 1, id);
    statements.memory_versions(id, text, gistOf(text), 'model', source, at);
    statements.recall_memories(id, text);
  }
  database.exec('COMMIT; PRAGMA journal_mode = WAL').close();
}

function turnWriter(add, { home, memories, now }) {
  const json = JSON.stringify;
  const pool = Array.from({ length: Math.min(20_011, 10 * memories) }, (_, at) => prose(at + 1));
  let used = 0;
  const text = (count) => Array.from({ length: count }, () => pool[(used++ * 7919) % pool.length]).join(' ');
  const said = (count) => [{ type: 'text', text: text(count) }];
  const starts = new Map();

  return (id, turn, at, place) => {
    const run = randomUUID();
    const append = (message) => add.messages(id, run, message.role, json(message), at);
    function reply(blocks, raw = blocks) {
      add.model_calls(run, id, 'default', MODEL, dayOf(at), 1, 3000, 100, 0.002);
      return append({ role: 'assistant', blocks, raw: { model: MODEL, blocks: raw } });
    }
    add.runs(run, id, 'chat', 'completed', MODEL, at, at + 4000);
    add.inbox(id, randomUUID(), run);
    const recalled = 1 + ((turn * 31) % memories);
    const context = `${new Date(at).toISOString()}${turn % 10 ? '' : `\n[${recalled}] ${memoryText(recalled)}`}`;
    const first = append({ role: 'user', blocks: [{ type: 'context', text: context }, ...said(1)] });

    if (place % 5 < 2) {
      const [call, block, name] = [randomUUID(), `toolu_${turn}`, place % 20 ? 'read_file' : 'write_file'];
      const file = path.join(home, `note-${turn}.txt`);
      const input = name === 'read_file' ? { path: file } : { path: file, content: text(3) };
      const made = { id: block, name, input };
      const message = reply([{ type: 'call', ...made }], [{ type: 'tool_use', ...made }]);
      const result = { type: 'result', callId: block, tool: name, text: text(8), failed: false, images: [] };
      const effects = json([{ kind: 'read', path: file }]);
      add.calls(call, id, run, message, block, name, json(input), 'Use', file, effects, 'done', json(result), at);
      append({ role: 'tool', blocks: [result] });
      if (place % 50 === 0) {
        const question = { title: `Use ${file}`, reasons: [text(1)], preview: null, undoable: true, choices: [] };
        add.approvals(randomUUID(), id, run, call, call, json(question), '[]', 'allowed', '{"decision":"allow"}', at);
      }
      if (place % 100 === 0) add.grants(randomUUID(), json({ kind: 'site', site: `https://${turn}.example` }), id, at);
      if (place % 500 === 0) for (const item of [0, 1, 2]) add.confirmed_items(id, call, item, 'To do', text(1), at);
      // Older ones have expired, and the last day's worth is due to.
      if (name === 'write_file' && at > now - 31 * DAY) {
        const set = add.change_sets(run, id, 5, '{"created file":5}', at, at);
        const version = json({ type: 'file', mode: 0o644, size: 200, modified: at * 1000, id: call });
        for (let copy = 0; copy < 5; copy++) add.changes(set, `${file}.${copy}`, version);
      }
    }
    reply(said(3));

    const [keptFrom, count] = [first, (starts.get(id) ?? 0) + 1];
    starts.set(id, count);
    if (count % TURNS_TO_A_SUMMARY > 0) return;
    append({ role: 'summary', blocks: [{ type: 'context', text: text(10) }, ...said(10)], keptFrom, written: true });
  };
}

/** The environment of a Yabby that will find such a database. */
export function withFirstSchema(size) {
  const env = { HOME: temporaryFolder(), YABBY_HOME: temporaryFolder() };
  const paths = pathsIn(env.YABBY_HOME, env.HOME);
  writeFirstSchema(paths, size);
  return { env, paths };
}
