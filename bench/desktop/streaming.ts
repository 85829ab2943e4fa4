import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { xdotool } from '../../e2e/desktop/screen.ts';
import { temporaryFolder } from '../../test/temporary.ts';
import { until } from '../../test/until.ts';
import { sentence } from '../measures.ts';

const TOKENS = 20_000;
const LASTS_MS = (1000 * TOKENS) / 500;
const KEY_MS = 100;
const TYPED = 'and then some more '.repeat(100).slice(0, LASTS_MS / KEY_MS);
const END = 'That is all.';

const many = (count, part) => Array.from({ length: count }, (_, place) => part(place)).join('');
const prose = (at) => `A line with **${sentence(at).slice(0, 12)}**, some \`code\` and a [link](https://example.com). `;
const code = (at) => `const total${at} = rows.reduce((sum, row) => sum + row.amount * ${at}, 0); // "net"\n`;
const row = (at) => `| \`report-${at}.pdf\` | ${at * 37} kB | moved to the folder of **${2000 + (at % 27)}** |\n`;
const HEAD = '| File | Size | Note |\n|---|--:|---|\n';

export const section = (at) =>
  `## Part ${at}\n\n${many(4, prose)}\n\n- one\n- two\n\n\`\`\`js\n${many(2 + ((at * 7) % 30), code)}\`\`\`\n\n` +
  `${HEAD}${many(2 + ((at * 11) % 20), row)}\n`;

function reply(start, part, end = '') {
  let text = start;
  for (let at = 0, tokens = 0; tokens < TOKENS; at++) {
    text += part(at);
    tokens += countTokens(part(at));
  }
  return `${text}${end}\n${END}`;
}

export const REPLIES = {
  'prose, code and tables': () => reply('', section),
  'one table': () => reply(HEAD, row),
  // The first is about as long as code can be and still be coloured.
  'two listings': () => reply('```js\n', (at) => (at === 600 ? '```\n\n```js\n' : code(at)), '```\n'),
  'one list': () => reply('', (at) => `${at + 1}. ${prose(at)}\n`),
};

/** The longest task of the page's thread and of the main process's, by the clock and in CPU time, from Chromium's trace. */
async function longestTasksDuring(app, work) {
  const file = path.join(temporaryFolder(), 'trace.json');
  await app.inMain(({ contentTracing }) => contentTracing.startRecording({ included_categories: ['toplevel'] }));
  await work();
  await app.inMain(({ contentTracing }, into) => contentTracing.stopRecording(into), file);
  const events = JSON.parse(readFileSync(file, 'utf8')).traceEvents;
  function longestOn(thread) {
    const threads = new Set(events.filter(({ args }) => args?.name === thread).map(({ tid }) => tid));
    const tasks = events.filter(({ tid, dur }) => dur && threads.has(tid));
    assert.ok(tasks.at(-1).ts - tasks[0].ts > LASTS_MS * 900, `The trace of ${thread} is cut short`);
    const most = (field) => tasks.reduce((longest, task) => Math.max(longest, task[field] ?? 0), 0) / 1000;
    return { ms: most('dur'), cpuMs: most('tdur') };
  }
  return { page: longestOn('CrRendererMain'), main: longestOn('CrBrowserMain') };
}

/** Types for as long as a reply streams. With no `text` there is only the typing. */
export async function typeDuring(app, claude, text) {
  await xdotool('key', 'BackSpace');
  const longest = await longestTasksDuring(app, async () => {
    if (text) {
      claude.reply({ text, lastsMs: LASTS_MS });
      await xdotool('type', 'Go on at length');
      await xdotool('key', 'Return');
      await until(() => app.inPage(() => !!document.querySelector('.transcript')));
    }
    // xdotool waits half of its delay after a key goes down, and half after it comes up.
    await xdotool('type', '--delay', 2 * KEY_MS, TYPED);
    if (text) await until(() => app.inPage(() => !!document.querySelector('.run-facts')));
    await app.inPage(() => new Promise((resolve) => setTimeout(resolve, 2000)));
  });
  assert.equal(await app.inPage(() => document.activeElement.value), TYPED);
  if (text) assert.ok((await app.inPage(() => document.querySelector('.markdown').textContent)).endsWith(END));
  return longest;
}
