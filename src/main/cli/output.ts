export interface Printing {
  json?: boolean;
}

const escaped = (character: string) => `\\u{${character.codePointAt(0)?.toString(16)}}`;

/** Text that cannot move the cursor, reach the clipboard or reverse itself. It keeps its lines and tabs. */
export const harmless = (text: string) =>
  text.replace(/\r(?=\n)/g, '').replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, escaped);

/** One line in which nothing can hide: every control and invisible character is spelled out. */
export const spelledOut = (text: string) =>
  text.replace(/(?!\t)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu, escaped);

// A reader that leaves early, as `head` does, or a closed terminal must not end a run halfway.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE' || error.code === 'EIO') return;
    process.exitCode = 1;
    if (stream === process.stdout) note(`yabby: Cannot write the output (${error.message}).`);
  });
}

let midLine = false;

/** Data, on standard output. A pipe or a file gets it exactly. */
export function write(text: string) {
  if (!text) return;
  process.stdout.write(process.stdout.isTTY ? harmless(text) : text);
  midLine = !text.endsWith('\n');
}

function endLine() {
  if (midLine) write('\n');
}

/** A remark, on standard error. */
export function note(text: string) {
  if (process.stdout.isTTY) endLine();
  process.stderr.write(`${harmless(text)}\n`);
}

export function print(value: unknown, { json }: Printing, text: string) {
  write(json ? JSON.stringify(value, null, 2) : text);
  endLine();
}

export function table(rows: string[][]): string {
  const cells = rows.map((row) => row.map(spelledOut));
  const widths = (cells[0] ?? []).map((_, at) => cells.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0));
  const line = (row: string[]) => row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join('  ');
  return cells.map((row) => line(row).trimEnd()).join('\n');
}

export const localTime = (at: number) => new Date(at).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });

/** Ends the process once everything is written, without waiting for idle connections and threads. */
export async function exit(): Promise<never> {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  process.exit();
}
