// A grammar can take a second over a long or odd listing, so it runs off the page's thread.
import { common, createLowlight } from 'lowlight';

/** A stretch of code on one line, with the classes of the spans around it, outermost first. */
export interface Token {
  text: string;
  classes: string[];
}

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

const lowlight = createLowlight(common);

function linesOf(code: string, language: string): Token[][] {
  if (!lowlight.registered(language)) return [];
  const lines: Token[][] = [[]];
  function walk(node: Node, classes: string[]) {
    if (node.type === 'element') {
      for (const child of node.children) walk(child, [...classes, (node.properties.className as string[]).join(' ')]);
    } else if (node.type === 'text') {
      for (const text of node.value.split(/(?<=\n)/)) {
        lines.at(-1)?.push({ text, classes });
        if (text.endsWith('\n')) lines.push([]);
      }
    }
  }
  for (const node of lowlight.highlight(language, code).children) walk(node, []);
  return lines;
}

self.onmessage = ({ data: { code, language }, ports: [reply] }) =>
  reply?.postMessage(linesOf(code, language).map((line) => JSON.stringify(line)));
