import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needsSandbox } from '../../../../test/programs.ts';
import { addTool } from '../../../../test/users-tools.ts';
import { startYabby } from '../../../../test/yabby.ts';
import { outputBudgetFor } from '../cut-output.ts';
import { rank } from './rank.ts';

const FORECAST = {
  description: 'Forecasts the weather in a city. 天气预报',
  keywords: 'rain',
  input_schema: { properties: { say: 'string', days: { type: 'integer', default: 1 } }, required: ['say'] },
};

const firstFound = async (yabby, find) => /^## (.*)/m.exec((await yabby.use('more_tools', { find })).output)?.[1];

test('a tool is found by its words, and installing it leaves the prefix as it was', async (t) => {
  const yabby = await startYabby(t);
  const prefix = async (sessionKey) => {
    await yabby.ask('hi', { sessionKey });
    const { system, tools } = JSON.parse(yabby.claude.rawRequests.at(-1));
    return { system, tools };
  };
  const before = await prefix('before');
  await addTool(yabby, 'sky', '', FORECAST);
  assert.deepEqual(await prefix('after'), before);

  for (const find of ['weather forecasting', 'is it raining', '天气', 'sky'])
    assert.equal(await firstFound(yabby, find), 'sky', find);
  assert.match((await yabby.use('more_tools', { find: 'sky' })).output, /"required":\["say"\]/);
  assert.match((await yabby.use('more_tools', { find: 'zebra' })).output, /^No tool matches.*\bsky\b/s);
});

test('everyday words find the bundled tools, with whole schemas even in a small window', async (t) => {
  const yabby = await startYabby(t);
  const found = async (find) => (await yabby.use('more_tools', { find })).output.match(/(?<=^## ).*/gm) ?? [];
  for (const [find, expected] of Object.entries({
    'analyze sales in excel': ['excel_analyzer'],
    'Word document': ['write_docx', 'edit_docx'],
    'read a pdf': ['read_file'],
    打开网页并截图: ['browser'],
    启动开发服务器: ['terminal'],
    '在表格里加一列，再发邮件': ['edit_xlsx', 'email_sender'],
    'speech to text': ['audio_transcriber'],
    'sql, slides, send email': ['sql_query', 'write_pptx', 'email_sender'],
  })) {
    const names = await found(find);
    assert.deepEqual(
      expected.filter((name) => !names.includes(name)),
      [],
      `"${find}" found ${names}`,
    );
  }
  for (const { name, description, inputSchema } of await yabby.call('tools.list')) {
    assert.ok(JSON.stringify([description, inputSchema]).length < outputBudgetFor(8192) - 1000, name);
  }
  assert.match((await yabby.use('read_document', { path: 'a.pdf' })).output, /There is no tool/);
});

test('among tools that differ in one word, the verb decides, however it is put', () => {
  const tools = ['list', 'create', 'get', 'delete'].map((verb) => ({
    name: `${verb}_card`,
    description: 'On a board.',
  }));
  const firsts = ['get rid of the card', 'look up card 7', 'add a card'].map((query) => rank(tools, query)[0].name);
  assert.deepEqual(firsts, ['delete_card', 'get_card', 'create_card']);
});

test('however a model words the call, the record shows the real tool', needsSandbox(), async (t) => {
  const yabby = await startYabby(t);
  await addTool(yabby, 'sky', 'echo "\\"$say\\""', FORECAST);
  for (const [name, input] of [
    ['more_tools', { name: 'sky', arguments: { say: 'Oslo', days: '2' } }],
    ['more_tools', { find: 'weather', name: 'sky', arguments: '{"say": "Oslo", "days": null}' }],
    ['more_tools', { name: 'sky', say: 'Oslo' }],
    ['sky', { say: 'Oslo' }],
  ]) {
    const { id, tool, object, output } = await yabby.use(name, input);
    assert.deepEqual([tool, object, output], ['sky', 'sky', 'Oslo']);
    assert.equal((await yabby.call('calls.get', { id })).input.say, 'Oslo');
  }
  for (const given of [undefined, '{"say": ', { say: 'Oslo', city: 'Oslo' }]) {
    const { state, output } = await yabby.use('more_tools', { name: 'sky', arguments: given });
    assert.equal(state, 'failed');
    assert.match(output, /sky takes: .*"days":\{"type":"integer"/);
  }
});

test('a call through more_tools meets the same policy', async (t) => {
  const yabby = await startYabby(t);
  const made = await yabby.use('more_tools', { name: 'write_file', arguments: { path: '~/a.txt', content: 'a' } });
  assert.deepEqual([made.tool, made.state, made.approvals.length], ['write_file', 'denied', 1]);
});
