// What a reply of 20,000 tokens costs the page while it streams, in the Chromium on the PATH.
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { chromium } from 'playwright';
import { startClaude } from '../test/claude-server.ts';
import { startServer } from '../test/command.ts';
import { cleanEnvironment } from '../test/environment.ts';
import { findProgram } from '../test/programs.ts';

const TOKENS = 20_000;
const SENTENCE = 'A line with **bold words**, some `code` and a [link](https://example.com) in it. ';
const CODE = 'const total = rows.reduce((sum, row) => sum + row.amount, 0);\n';
const REPLIES = {
  'Mixed Markdown': ['', `## Part\n\n${SENTENCE.repeat(4)}\n\n- one\n- two\n\n\`\`\`js\n${CODE.repeat(4)}\`\`\`\n\n`],
  'One code block': ['```js\n', CODE],
  'One table': ['| File | Note |\n|---|---|\n', '| report.pdf | moved to the folder of its year |\n'],
};

async function stream(page, claude, text) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  await page.getByRole('textbox', { name: 'Message' }).fill('Go on at length');
  claude.reply({ text, chunkMs: 1 });
  await page.keyboard.press('Enter');
  const gaps = await page.evaluate(async () => {
    const times = [];
    while (!document.getElementsByClassName('run-facts')[0]) times.push(await new Promise(requestAnimationFrame));
    times.push(await new Promise(requestAnimationFrame));
    return times.slice(1).map((time, place) => time - times[place]);
  });
  const { metrics } = await devtools.send('Performance.getMetrics');
  const seconds = gaps.reduce((sum, gap) => sum + gap) / 1000;
  const busyMs = 1000 * metrics.find(({ name }) => name === 'TaskDuration').value;
  return [seconds, gaps.length / seconds, busyMs / gaps.length, Math.max(...gaps)];
}

async function benchInterface() {
  const executablePath = findProgram('chromium');
  if (!executablePath) return console.log('The interface was not measured: it needs chromium on the PATH.');
  const claude = await startClaude({ strict: false });
  const server = await startServer({ env: cleanEnvironment({ ANTHROPIC_BASE_URL: claude.url }) });
  const browser = await chromium.launch({ executablePath });
  try {
    console.log('| Reply of 20,000 tokens | Seconds | Frames a second | CPU ms a frame | Longest frame, ms |');
    console.log('|---|---|---|---|---|');
    for (const [name, [start, part]] of Object.entries(REPLIES)) {
      const page = await browser.newPage();
      await page.goto(server.link);
      const figures = await stream(page, claude, start + part.repeat(Math.ceil(TOKENS / countTokens(part))));
      console.log(`| ${name} | ${figures.map((figure) => figure.toFixed(1)).join(' | ')} |`);
      await page.close();
    }
  } finally {
    await Promise.all([browser.close(), server.stop(), claude.close()]);
  }
}

await benchInterface();
