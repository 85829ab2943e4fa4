import { createRequire } from 'node:module';
import type { Node, Parser } from 'web-tree-sitter';

/** A longer command is not parsed, and so nothing is taken to be certain about it. */
const MAX_PARSED_CHARS = 10_000;
/** Words that mean to bash exactly what they say. */
const BARE_WORDS = /^[\w./@:,+-][\w./@:,+=-]*$/;
const KEYWORDS = new Set(
  'if then else elif fi case esac for select while until do done in function time coproc'.split(' '),
);

/** One program with its arguments. A word is null where only running the command would tell. */
export type Call = (string | null)[];

export interface Parsed {
  /** Every call in it, those in pipes and substitutions included. */
  calls: Call[];
  /** The words, if the whole command is one call of literal words. */
  words: string[] | null;
  /** Whether it does nothing but make these calls: no redirect into a file, no function, no variable set. */
  onlyCalls: boolean;
}

let loading: Promise<Parser> | undefined;

async function loadParser(): Promise<Parser> {
  const { Language, Parser } = await import('web-tree-sitter');
  await Parser.init();
  const grammar = createRequire(import.meta.url).resolve('tree-sitter-bash/tree-sitter-bash.wasm');
  return new Parser().setLanguage(await Language.load(grammar));
}

/** Null when unsure what the command is. */
export async function parseCommand(command: string): Promise<Parsed | null> {
  // The grammar and bash disagree about other kinds of space, and about a line that goes on.
  if (command.length > MAX_PARSED_CHARS || /(?![ \t\n])[\p{Cc}\s]|\\\n/u.test(command)) return null;

  // Most commands need no grammar, and then its memory is never taken.
  const bare = command.replace(/^ +|[ \n]+$/g, '').split(/ +/);
  if (bare.every((word) => BARE_WORDS.test(word)) && isProgram(bare[0])) {
    return { calls: [bare], words: bare, onlyCalls: true };
  }

  loading ??= loadParser();
  const tree = (await loading).parse(command);
  try {
    return tree && !tree.rootNode.hasError ? describe(tree.rootNode, command) : null;
  } finally {
    tree?.delete();
  }
}

const isProgram = (word: string | null | undefined) => !!word && !KEYWORDS.has(word) && !word.includes('=');

const DOES_MORE = [
  'function_definition',
  'variable_assignment',
  'declaration_command',
  'unset_command',
  'c_style_for_statement',
];

function describe(root: Node, command: string): Parsed | null {
  const commands = root.descendantsOfType('command');
  const calls = commands.map(callOf);
  if (calls.some(([program]) => program !== null && !isProgram(program))) return null;
  const onlyCalls =
    root.descendantsOfType(DOES_MORE).length === 0 && root.descendantsOfType('file_redirect').every(writesNoFile);
  return { calls, words: plainWords(root, command), onlyCalls };
}

const wordNodes = (command: Node) => [
  command.childForFieldName('name')?.firstChild ?? null,
  ...command.childrenForFieldName('argument'),
];

function callOf(command: Node): Call {
  const call = wordNodes(command).map(literal);
  // The grammar files the arguments that follow a redirect under that redirect.
  let statement = command.parent;
  while (statement?.endIndex === command.endIndex) statement = statement.parent;
  const redirects = statement?.type === 'redirected_statement' ? statement.childrenForFieldName('redirect') : [];
  return [...call, ...redirects.flatMap((each) => each.childrenForFieldName('destination').slice(1).map(literal))];
}

function plainWords(root: Node, command: string): string[] | null {
  const only = root.firstChild;
  if (root.childCount !== 1 || only?.type !== 'command') return null;
  const nodes = wordNodes(only);
  const words = nodes.map(literal).filter((word) => word !== null);
  if (words.length !== only.childCount) return null;
  // The grammar passes over some characters, so only spaces may lie between and around the words.
  const gaps = nodes.map((node, index) => command.slice(nodes[index - 1]?.endIndex ?? 0, node?.startIndex));
  const spaced = gaps.every((gap, index) => (index === 0 ? /^[ \t\n]*$/ : /^[ \t]+$/).test(gap));
  return spaced && /^[ \t\n]*$/.test(command.slice(only.endIndex)) ? words : null;
}

const QUOTED_OR_BARE = /'([^']*)'|"((?:[^"\\$`]|\\.)*)"|\\(.)|(\{\}|[^\s'"\\$`*?[\]{}()<>|&;~#!])/gsy;

/** What bash would pass for this word, or null if anything in it is expanded. */
function literal(node: Node | null): string | null {
  const text = node?.text ?? '';
  let [value, length] = ['', 0];
  for (const [piece, single, double, escaped, bare] of text.matchAll(QUOTED_OR_BARE)) {
    value += single ?? double?.replace(/\\([$`"\\])/g, '$1') ?? escaped ?? bare;
    length += piece.length;
  }
  return text && length === text.length ? value : null;
}

function writesNoFile(redirect: Node): boolean {
  const operator = redirect.children.find((child) => !child.isNamed)?.type ?? '';
  const target = redirect.childForFieldName('destination')?.text ?? '';
  if (['<', '<&', '<&-', '>&-'].includes(operator)) return true;
  return /^\/dev\/(null|stdout|stderr)$/.test(target) || (operator === '>&' && /^\d$/.test(target));
}
