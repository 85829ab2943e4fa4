import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DUMMY_KEY } from '../../../test/environment.ts';
import { SONNET, startModels, user } from '../../../test/models.ts';

const NO_KEY = { ANTHROPIC_API_KEY: undefined };
const statesOf = async (models) => (await models.checks()).map(({ name, state }) => `${name} ${state}`);

test("the default is the launch's model, then the setting, then Claude, and costs no request", async (t) => {
  const settings = { model: 'ollama/chosen' };
  for (const [options, expected] of [
    [{ settings, launchModel: 'ollama/launched' }, 'ollama/launched'],
    [{ settings }, 'ollama/chosen'],
    [{}, SONNET],
  ]) {
    const { models, sent } = await startModels(t, options);
    assert.deepEqual([await models.defaultId(), sent], [expected, []]);
  }
});

test('with no key and no Ollama there is no default, and the doctor fails', async (t) => {
  const { models } = await startModels(t, { env: NO_KEY });
  assert.equal(await models.defaultId(), null);
  await assert.rejects(models.open(SONNET), { code: 'no_model', message: /no API key\. Add one in Settings/ });
  assert.deepEqual(await statesOf(models), ['Claude warning', 'Ollama warning', 'Model failed']);
});

test('the doctor passes with one provider, and fails on a wrong key or a default that is gone', async (t) => {
  const { models, settings } = await startModels(t);
  assert.deepEqual(await statesOf(models), ['Claude ok', 'Ollama warning', 'Model ok']);
  settings.update({ model: 'claude/claude-1' });
  assert.equal((await statesOf(models))[2], 'Model failed');
  const wrong = await startModels(t, { env: { ANTHROPIC_API_KEY: 'sk-ant-wrong' } });
  assert.deepEqual(await statesOf(wrong.models), ['Claude warning', 'Ollama warning', 'Model failed']);
});

test('a key is tested, and a new one is used at once', async (t) => {
  const { models, secrets, ask } = await startModels(t, { env: NO_KEY, settings: { secretStore: 'file' } });
  await assert.rejects(models.testClaudeKey('sk-ant-wrong'), { code: 'bad_key', message: /Copy it again/ });
  await models.testClaudeKey(DUMMY_KEY);
  await secrets.set('anthropic', 'sk-ant-revoked');
  await assert.rejects(ask(SONNET, [user('Hi')]), { code: 'bad_key', message: /in Settings/ });
  await secrets.set('anthropic', DUMMY_KEY);
  assert.equal((await ask(SONNET, [user('Hi')])).seen.text, 'OK');
});

test('a model that does not exist is refused with ones that do', async (t) => {
  const { models } = await startModels(t);
  for (const id of ['claude/claude-1', 'ollama/llama3', 'openai/gpt', 'constructor/x', 'claude']) {
    await assert.rejects(models.open(id), { code: 'no_model', message: /You can switch to claude\/claude-sonnet-5-6/ });
  }
});

test("a model beyond Yabby's table is learned from the listing, once", async (t) => {
  const { models, claude, ask } = await startModels(t);
  for (const name of ['claude-opus-5', 'claude-opus-4-5', 'claude-opus-4-5-20251101']) {
    await ask(`claude/${name}`, [user('Hi')]);
  }
  assert.deepEqual(claude.requests.map((body) => body.thinking.type).join(), 'adaptive,enabled,enabled');
  assert.equal(claude.listings, 1);
  const listed = (await models.list()).models;
  assert.deepEqual([listed[0].id, listed[0].price.input], [SONNET, 2]);
  assert.equal(listed.find(({ id }) => id === 'claude/claude-opus-5').price, null);
});

test('Claude works when its listing fails, is missing or never comes', async (t) => {
  for (const listing of [{ status: 500 }, { status: 404 }, { delayMs: 600_000 }]) {
    const { models, claude, ask } = await startModels(t);
    claude.listing = listing;
    const [list, reply] = await Promise.all([models.list(), ask('claude/claude-opus-5', [user('Hi')])]);
    assert.deepEqual([list.models[0].id, list.providers[0].ready, reply.seen.text], [SONNET, true, 'OK']);
    assert.ok(list.providers[0].problem);
    await models.open('claude/claude-opus-5');
    assert.equal(claude.listings, 2, 'later turns do not wait for it again');
  }
});

test("cost follows each kind of token, tiers, dated names and the user's own prices", async (t) => {
  const { models, settings } = await startModels(t);
  const cost = async (name, [inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0]) => {
    const { facts } = await models.open(`claude/${name}`);
    return models.costOf(facts, { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens });
  };
  assert.equal(await cost('claude-sonnet-5-6', [1e6, 2e6, 10e6, 4e6]), 2 + 20 + 1 + 10);
  assert.equal(await cost('claude-haiku-4-5-20251001', [1e6, 1e6]), 6);
  assert.equal(await cost('claude-haiku-5-5', [100_000, 0]), 0.01);
  assert.equal(await cost('claude-haiku-5-5', [100_000, 1e6, 100_000]), 2.555);
  assert.equal(await cost('claude-opus-4-5-20251101', [1e6, 1e6]), null);

  const price = { input: 5, output: 25, cacheRead: 0, cacheWrite: 0 };
  settings.update({ prices: { 'claude/claude-opus-4-5': price, 'claude/claude-haiku-5-5': price } });
  assert.equal(await cost('claude-opus-4-5-20251101', [1e6, 1e6]), 30);
  assert.equal(await cost('claude-haiku-5-5', [1e6, 1e6]), 30);
});
