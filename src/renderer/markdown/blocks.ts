export type Block = { kind: 'prose'; text: string } | { kind: 'code'; text: string; language: string; isOpen: boolean };

const FENCE = /^( {0,3})(`{3,}(?=[^`]*$)|~{3,})\s*(\S*)/;
const LIST_ITEM = /^([-*+]|\d{1,9}[.)])(\s|$)/;
const ENDS_PARAGRAPH = /^(#{1,6} |(---+|\s*)$)/;
const FOOTNOTE = /^\[\^[^\]]{1,200}\]:\s/;
const ANY_DEFINITION = /^ {0,3}\[[^\]]{1,200}\]:(\s*$|\s*\S+(\s+["'(]|\s*$))/;
const LINK_DEFINITION = /^(\[[^[\]]{1,200}\]):\s+(<[^<>]*>|[^\s<]\S*)(\s+("[^"]*"|'[^']*'|\([^()]*\)))?\s*$/;

const closes = (line: string, fence: string) => {
  const marks = /^ {0,3}(`+|~+)\s*$/.exec(line)?.[1];
  return marks?.startsWith(fence) === true;
};

/**
 * Cuts Markdown into pieces that read the same apart as together. More text changes only the last piece, so a reply
 * that streams in is parsed about once, however long it grows.
 */
export function splitBlocks(markdown: string): Block[] {
  const lines = markdown.split(/\r?\n/);
  const blocks: Block[] = [];
  let start = 0;
  let isInList = false;
  const links = new Map<string, string>();
  let afterDefinition = 0;
  const endProse = (end: number) => {
    const text = lines.slice(start, end).join('\n');
    if (text.trim()) blocks.push({ kind: 'prose', text });
    start = end;
    isInList = false;
  };

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as string;
    const [, indent = '', fence, language = ''] = FENCE.exec(line) ?? [];
    if (fence && !(indent && isInList)) {
      endProse(at);
      at++;
      while (at < lines.length && !closes(lines[at] as string, fence)) at++;
      const code = lines
        .slice(start + 1, at)
        .map((each) => (each.startsWith(indent) ? each.slice(indent.length) : each));
      blocks.push({ kind: 'code', text: code.join('\n'), language, isOpen: at === lines.length });
      start = at + 1;
      continue;
    }
    // Footnotes are numbered through the text and gathered at its end, so it has to be read whole.
    if (FOOTNOTE.test(line)) return [{ kind: 'prose', text: markdown }];
    const label = LINK_DEFINITION.exec(line)?.[1]?.toLowerCase();
    const mayDefine = at === start || at === afterDefinition || ENDS_PARAGRAPH.test(lines[at - 1] as string);
    if (mayDefine && label) {
      if (!links.has(label)) links.set(label, line);
      afterDefinition = at + 1;
    } else if (mayDefine && ANY_DEFINITION.test(line) && at < lines.length - 1) {
      // Only the parser can tell what this is. The last line may be a plain one that is still being written.
      return [{ kind: 'prose', text: markdown }];
    }
    const isItem = LIST_ITEM.test(line.trimStart());
    if (/^\S/.test(line) && lines[at - 1]?.trim() === '' && !(isItem && isInList)) endProse(at);
    isInList ||= isItem;
  }
  endProse(lines.length);
  return links.size > 0 ? blocks.map((block) => withLinks(block, links)) : blocks;
}

/** A link can be defined anywhere, so each block takes along the definitions that it uses. */
function withLinks(block: Block, links: Map<string, string>): Block {
  if (block.kind === 'code') return block;
  const labels = new Set(block.text.toLowerCase().match(/\[[^[\]]{1,200}\]/g));
  const used = [...labels].flatMap((label) => links.get(label) ?? []);
  return used.length > 0 ? { ...block, text: `${used.join('\n')}\n\n${block.text}` } : block;
}

export const ALWAYS_FRESH_CHARS = 1500;
const GROWTH = 1.15;

/**
 * How much of a growing block to format now; the rest shows as plain text. A long block that cannot be
 * cut is formatted again only once it has grown by a share of its length, which keeps the total work linear.
 */
export function settledLength(text: string): number {
  if (text.length <= ALWAYS_FRESH_CHARS) return text.length;
  const steps = Math.floor(Math.log(text.length / ALWAYS_FRESH_CHARS) / Math.log(GROWTH));
  const length = Math.floor(ALWAYS_FRESH_CHARS * GROWTH ** steps);
  return text.lastIndexOf('\n', length - 1) + 1;
}
