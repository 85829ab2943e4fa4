import assert from 'node:assert/strict';
import { test } from 'node:test';
import { installMcpTools } from '../../../test/mcp-servers.ts';
import { startService } from '../../../test/openai-server.ts';
import { addSkill } from '../../../test/skills.ts';
import { startYabby } from '../../../test/yabby.ts';

const TURNS = 50;
const WINDOW = 16_000;

const calling = (name, input) => ({ thinking: 'This needs a tool.', calls: [{ name, input }] });
const onDemand = (name, given) => calling('more_tools', { name, arguments: given });

/** What happens in a turn. It returns the message, and the model's steps before its last word. */
const SCRIPT = [
  () => ['Read the notes.', calling('read_file', { path: 'notes.txt' })],
  (turn) => ['Know me.', calling('memory', { action: 'add', layer: 'profile', text: `Owns ${turn} bicycles.` })],
  (turn) => ['Write it down.', calling('write_file', { path: `${turn}.txt`, content: 'Café 苏州 🦞' })],
  async (turn, yabby) => {
    await yabby.call('changes.undo', { sessionKey: 'main' });
    await yabby.call('memory.add', { layer: 'note', text: `The code of locker${turn} is in the blue drawer.` });
    return [`What about locker${turn}?`];
  },
  async (turn, yabby) => {
    await addSkill(yabby, `report-${turn}`, `Instructions of report ${turn}.`);
    return ['Make a report.', calling('more_tools', { find: 'report' }), onDemand(`skill:report-${turn}`, {})];
  },
  (turn) => [`/report-${turn - 1} again`],
  async (turn, yabby, t) => {
    await installMcpTools(t, yabby, `desk${turn}`, [{ name: 'note', description: 'Keep a note.' }]);
    return ['Keep a note.', calling('more_tools', { find: 'keep a note' }), onDemand(`desk${turn}__note`, {})];
  },
  () => ['What do you know?', calling('memory', { action: 'search', text: 'bicycles' })],
  async (turn, yabby) => {
    await yabby.call('memory.add', { layer: 'profile', text: `Lives at number ${turn}.` });
    if (turn < 10) await yabby.restart();
    return ['Read the other notes.', calling('read_file', { path: 'missing.txt' })];
  },
  () => ['Tell me more.'],
];

/** `script` queues the model's steps, and `requests` gives all that it has been sent. */
async function converse(t, yabby, { script, requests }) {
  for (let turn = 0; turn < TURNS; turn++) {
    const [message, ...steps] = await SCRIPT[turn % SCRIPT.length](turn, yabby, t);
    script(...steps, { thinking: 'Enough.', text: `Reply ${turn}. ${'And so on. '.repeat(60)}` });
    const run = await yabby.ask(message, { answer: () => 'allow' });
    assert.equal(run.state, message.includes('other notes') ? 'incomplete' : 'completed', run.problem?.message);
  }
  const everything = requests().join();
  for (const sign of ['Memories that may bear', 'blue drawer', 'Instructions of report 44', 'Noted.', 'undid']) {
    assert.ok(everything.includes(sign), `no request holds "${sign}"`);
  }
}

/** The places of the requests that do not start with the one before them, less the brackets that close it. */
const breaksIn = (requests) =>
  requests.flatMap((request, at) => (at === 0 || request.startsWith(requests[at - 1].slice(0, -2)) ? [] : at));

const files = { 'notes.txt': 'A line of notes.\n'.repeat(40) };

test('in 50 turns, each request to Claude starts with the one before it, except across a compaction', async (t) => {
  const yabby = await startYabby(t, { files, claude: { window: WINDOW } });
  const { claude } = yabby;
  await yabby.call('models.list');
  const steps = [];
  claude.respond(({ tools }) => (tools ? steps.shift() : 'Notes on the earlier turns.'));
  await converse(t, yabby, { script: (...more) => steps.push(...more), requests: () => claude.rawRequests });

  const summaries = claude.requests.flatMap(({ tools }, at) => (tools ? [] : at));
  assert.ok(summaries.length > 0 && summaries.length < 8, `${summaries.length} requests for a summary`);
  assert.deepEqual(breaksIn(claude.rawRequests), [...new Set(summaries.flatMap((at) => [at, at + 1]))]);
  assert.deepEqual(claude.dropped, []);
});

test('in 50 turns, each request to an OpenAI-compatible service starts with the one before it', async (t) => {
  const service = await startService(t, 'deepseek');
  const yabby = await startYabby(t, { files, settings: { secretStore: 'file' } });
  await yabby.call('providers.save', service.settings);
  await yabby.call('settings.update', { model: service.model });
  // These services cache by tools and messages, whatever the order of the fields.
  const requests = () => service.requests.map(({ tools, messages }) => JSON.stringify({ tools, messages }));
  await converse(t, yabby, { script: service.reply, requests });
  assert.deepEqual(breaksIn(requests()), []);
});
