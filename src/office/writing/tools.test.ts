import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { needsSandbox } from '../../../test/programs.ts';
import { startYabby } from '../../../test/yabby.ts';

const chart = { type: 'line', title: 'Trend', categories: ['a', 'b'], series: [{ name: 'n', values: [1, 2] }] };
const CONTENTS = {
  xlsx: { sheets: [{ name: 'S', columns: ['{{name}}', { header: 'n', formula: '=1+1' }], rows: [['a']] }] },
  docx: { markdown: '{{name}}' },
  pptx: { slides: [{ title: '{{name}}', chart }] },
};

for (const [kind, content] of Object.entries(CONTENTS)) {
  test(`a ${kind} file is written and edited without asking, and each step is undone`, needsSandbox(), async (t) => {
    const yabby = await startYabby(t);
    const path = `Reports/周报.${kind}`;
    const undo = () => yabby.call('changes.undo', { sessionKey: 'main' });
    const written = await yabby.use(`write_${kind}`, { path, ...content });
    assert.deepEqual([written.state, written.approvals], ['done', []], written.output);
    assert.doesNotMatch(written.output, /categories/);
    assert.deepEqual(await yabby.call('calls.charts', { id: written.id }), kind === 'pptx' ? [chart] : []);
    const first = readFileSync(yabby.path(path));

    const edited = await yabby.use(`edit_${kind}`, { path, fill: { name: 'Sales' } });
    assert.deepEqual([edited.state, edited.approvals], ['done', []], edited.output);
    assert.ok(!readFileSync(yabby.path(path)).equals(first));
    await undo();
    assert.ok(readFileSync(yabby.path(path)).equals(first));
    await undo();
    assert.ok(!existsSync(yabby.path(path)));
  });
}

test('a call that fails leaves no file, and names the cause', needsSandbox(), async (t) => {
  const yabby = await startYabby(t);
  const { state, output } = await yabby.use('write_pptx', { path: 'a.pptx', slides: [{ title: 'T', bulets: [] }] });
  assert.deepEqual([state, output, readdirSync(yabby.folder)], ['failed', 'Unknown argument "slides[0].bulets".', []]);
});

test('a chart in the chat outlasts a restart, and holds no key', async (t) => {
  const yabby = await startYabby(t);
  const { id, charts } = await yabby.use('chart', { ...chart, title: yabby.env.ANTHROPIC_API_KEY });
  await yabby.restart();
  const [kept] = await yabby.call('calls.charts', { id });
  assert.deepEqual([charts, kept.series], [1, chart.series]);
  assert.notEqual(kept.title, yabby.env.ANTHROPIC_API_KEY);
});
