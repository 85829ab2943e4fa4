import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import type { Node, Parser } from 'web-tree-sitter';

/** A longer command is not parsed, and so nothing is taken to be certain about it. */
const MAX_PARSED_CHARS = 10_000;
const NOT_PROGRAMS = new Set(
  `if then else elif fi case esac for select while until do done in function time coproc
   declare export local readonly typeset unset`.split(/\s+/),
);

/** A piece of a word that bash does not expand: quoted, escaped, or a character with no meaning where it stands. */
const LITERAL_PIECE = /'([^']*)'|"((?:[^"\\$`]|\\.)*)"|\\(.)|(\{\}|(?<=\w)[~#!]|[^\s'"\\$`*?[\]{}()<>|&;~#!])/gsy;
const NEXT_WORD = new RegExp(`((?:${LITERAL_PIECE.source})+)(?:[ \\t]+|$)`, 'gsy');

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
  // Optimising the grammar's huge lexer would take V8 over 300 MiB, and gain microseconds.
  setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering');
  const { Language, Parser } = await import('web-tree-sitter');
  await Parser.init();
  const grammar = createRequire(import.meta.url).resolve('tree-sitter-bash/tree-sitter-bash.wasm');
  return new Parser().setLanguage(await Language.load(grammar));
}

/** Null when unsure what the command is. */
export async function parseCommand(command: string): Promise<Parsed | null> {
  // The grammar and bash disagree about other kinds of space, and about a line that goes on.
  if (command.length > MAX_PARSED_CHARS || /(?![ \t\n])[\p{Cc}\s]|\\\n/u.test(command)) return null;

  const words = plainWords(command.trim());
  if (words) return { calls: [words], words, onlyCalls: true };

  loading ??= loadParser();
  const tree = (await loading).parse(command);
  try {
    return tree && !tree.rootNode.hasError ? describe(tree.rootNode) : null;
  } finally {
    tree?.delete();
  }
}

const isProgram = (word: string | null | undefined) => !!word && !NOT_PROGRAMS.has(word) && !word.includes('=');

const DOES_MORE = ['function_definition', 'variable_assignment', 'c_style_for_statement'];
/** The grammar does not count `export`, `unset` and `[` as commands. */
const BUILT_INS = ['declaration_command', 'unset_command', 'test_command'];

function describe(root: Node): Parsed | null {
  const commands = root.descendantsOfType('command');
  const calls = commands.map(callOf);
  if (calls.some(([program]) => program !== null && !isProgram(program))) return null;
  // The grammar takes a backquoted command for plain text in these places.
  if (root.descendantsOfType(['heredoc_body', 'expansion']).some((node) => node.text.includes('`'))) return null;
  const onlyCalls =
    root.descendantsOfType(DOES_MORE).length === 0 && root.descendantsOfType('file_redirect').every(writesNoFile);
  const builtIns = root.descendantsOfType(BUILT_INS).map((node) => [node.firstChild?.text ?? null, null]);
  return { calls: [...calls, ...builtIns], words: null, onlyCalls };
}

function callOf(command: Node): Call {
  // The grammar files the arguments that follow a redirect under that redirect.
  let statement = command.parent;
  while (statement?.endIndex === command.endIndex) statement = statement.parent;
  const redirects = statement?.type === 'redirected_statement' ? statement.childrenForFieldName('redirect') : [];
  return [
    command.childForFieldName('name'),
    ...command.childrenForFieldName('argument'),
    ...redirects.flatMap((redirect) => redirect.childrenForFieldName('destination').slice(1)),
  ].map((word) => literal(word?.text));
}

/** Most commands are one call of literal words. They need no grammar, and then its memory is never taken. */
function plainWords(command: string): string[] | null {
  const matches = [...command.matchAll(NEXT_WORD)];
  if (matches.map(([withSpace]) => withSpace).join('') !== command) return null;
  const words = matches.map(([, word]) => literal(word));
  return isProgram(words[0]) && words.every((word) => word !== null) ? words : null;
}

/** What bash would pass for this word, or null if anything in it is expanded. */
function literal(text = ''): string | null {
  let [value, length] = ['', 0];
  for (const [piece, single, double, escaped, bare] of text.matchAll(LITERAL_PIECE)) {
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
