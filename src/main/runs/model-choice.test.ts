import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import Database from 'better-sqlite3';
import { fakeClock } from '../../../test/clock.ts';
import { needsOllama, startOllama } from '../../../test/ollama-server.ts';
import { startYabby } from '../../../test/yabby.ts';

const SONNET = 'claude/claude-sonnet-5-6';
const OPUS = 'claude/claude-opus-5-6';

/** Straight into the database, so that the rule is tested even for settings that the API would refuse. */
function setAgent(yabby, { model = null, fallbacks = [], localOnly = false }) {
  const database = new Database(yabby.core.paths.database);
  database
    .prepare('UPDATE agents SET model = ?, fallbacks = ?, local_only = ?')
    .run(model, JSON.stringify(fallbacks), Number(localOnly));
  database.close();
}

const notices = (yabby) =>
  yabby.payloads('message').flatMap(({ message }) => (message.role === 'aside' ? message.content : []));

test('fallbacks are tried in order, each switch is shown, and the next run starts from the top', async (t) => {
  const yabby = await startYabby(t, { clock: fakeClock(), files: { 'a.txt': 'a' } });
  setAgent(yabby, { fallbacks: ['ollama/gone', OPUS] });
  const steps = [{ calls: [{ name: 'read_file', input: { path: 'a.txt' } }] }, 'From Opus.'];
  yabby.claude.respond(({ model }) => (model.includes('sonnet') ? { status: 529 } : steps.shift()));
  const run = await yabby.ask('hi');

  assert.deepEqual([run.state, run.model, run.reply], ['completed', OPUS, 'From Opus.']);
  assert.deepEqual(
    yabby.claude.requests.map(({ model }) => `claude/${model}`),
    [SONNET, SONNET, OPUS, OPUS],
  );
  assert.match(
    notices(yabby).join('\n'),
    /^Switched from \S+sonnet\S+ to ollama\/gone\. Claude is overloaded.*\nSwitched from ollama\/gone to \S+opus/,
  );
  yabby.claude.respond(() => 'Back.');
  assert.equal((await yabby.ask('hi')).model, SONNET);
});

test('the spending cap stops a run, and is no reason to fall back', async (t) => {
  const yabby = await startYabby(t, { settings: { dailyCap: 0 } });
  setAgent(yabby, { fallbacks: [OPUS] });
  assert.deepEqual([(await yabby.ask('hi')).problem.code, notices(yabby)], ['budget', []]);
});

describe('with a real Ollama', needsOllama(), () => {
  let ollama = null;
  let local = '';
  before(async () => {
    ollama = await startOllama();
    local = await ollama.create('home', { pairs: true, window: 8192 });
  });
  after(() => ollama.close());

  test('a local model is free, and answers when the cap is reached', async (t) => {
    const yabby = await startYabby(t, {
      env: { OLLAMA_HOST: ollama.url },
      settings: { dailyCap: 0, dailyTokenCap: 0 },
    });
    const { state, usage } = await yabby.ask('hi', { model: local });
    assert.deepEqual([state, usage.cost], ['completed', 0]);
  });

  test('a local-only agent sends nothing to the cloud: not by default, by choice, as a fallback or for a summary', async (t) => {
    const yabby = await startYabby(t, { env: { OLLAMA_HOST: ollama.url }, clock: fakeClock() });
    setAgent(yabby, { localOnly: true });
    assert.match((await yabby.ask('hi')).problem.message, /local only/);
    setAgent(yabby, { localOnly: true, model: 'ollama/gone', fallbacks: [OPUS, local] });
    while (!yabby.payloads('message').some(({ message }) => message.role === 'summary')) {
      assert.equal((await yabby.ask('a secret '.repeat(100))).model, local);
    }
    assert.equal((await yabby.ask('hi', { model: SONNET })).model, local);
    assert.deepEqual(yabby.claude.rawRequests, []);

    setAgent(yabby, { localOnly: false });
    assert.equal((await yabby.ask('hi')).model, SONNET);
  });
});
