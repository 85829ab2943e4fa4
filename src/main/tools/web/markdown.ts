import Turndown from 'turndown';
import { type HtmlNode, textOf } from './html.ts';

const turndown = new Turndown({ headingStyle: 'atx', bulletListMarker: '-', hr: '---', br: '' });
// A model reads this, and to it `snake\_case` is only a wrong name.
turndown.escape = (text) => text;

function rule(tags: string[], write: (content: string, node: HtmlNode) => string) {
  turndown.addRule(tags.join(), {
    filter: (node: HtmlNode) => tags.includes(node.nodeName.toLowerCase()),
    replacement: (content: string, node: HtmlNode) => write(content, node),
  });
}

const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();
const block = (text: string) => `\n\n${text}\n\n`;

rule(['a'], (content, link) => {
  const href = link.getAttribute('href');
  return href && content.trim() ? `[${oneLine(content)}](${href})` : content;
});

// A picture cannot be fetched, so its address would only cost tokens.
rule(['img'], (_, image) => {
  const description = oneLine(image.getAttribute('alt') ?? '');
  return description && `(image: ${description})`;
});

rule(['pre'], (_, code) => {
  const text = code.textContent.trimEnd();
  const longestRun = (text.match(/`{3,}/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  const language = /lang(?:uage)?-([\w+#-]+)/.exec(code.querySelector('code')?.getAttribute('class') ?? '')?.[1];
  return block(`${fence}${language ?? ''}\n${text}\n${fence}`);
});

const layoutTables = new WeakMap<HtmlNode, boolean>();

/** A table that says so, has one column, or holds other tables, headings or code only lays the page out. */
function isLayout(part: HtmlNode): boolean {
  const table = part.closest('table');
  if (!table) return true;
  if (!layoutTables.has(table)) {
    const isGrid = table.getAttribute('role') !== 'presentation' && table.querySelector('th, td + td');
    layoutTables.set(table, !isGrid || !!table.querySelector('table, h1, h2, h3, pre'));
  }
  return layoutTables.get(table) === true;
}

const spanOf = (cell: HtmlNode) => Math.min(Math.max(Math.trunc(Number(cell.getAttribute('colspan'))) || 1, 1), 50);

rule(['th', 'td'], (content, cell) =>
  isLayout(cell) ? block(content) : ` ${oneLine(content).replaceAll('|', '\\|')} ${'|'.repeat(spanOf(cell))}`,
);
rule(['tr'], (content, row) => (isLayout(row) ? block(content) : `\n|${content}\n`));
rule(['thead', 'tbody', 'tfoot'], (content) => content);
rule(['caption'], () => '');
rule(['table'], (content, table) => {
  const caption = block(textOf(table.children.find((child) => child.nodeName === 'CAPTION')));
  if (isLayout(table)) return caption + block(content);
  const [head = '', ...rows] = content.split('\n').filter(Boolean);
  const columns = head.split(/(?<!\\)\|/).length - 2;
  return caption + [head, `|${' --- |'.repeat(Math.max(columns, 1))}`, ...rows, '\n'].join('\n');
});

export const toMarkdown = (node: HtmlNode) => turndown.turndown(node as never);
