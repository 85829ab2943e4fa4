// Arguments come as JSON on standard input, and the result goes as JSON to standard output.
// Standard error is shown as progress. To fail with a message, print { "error": "..." }.
import { readFileSync } from 'node:fs';

const { path } = JSON.parse(readFileSync(0, 'utf8'));
console.error(`Counting ${path}`);

const text = readFileSync(path, 'utf8');
const count = (pattern) => text.match(pattern)?.length ?? 0;
console.log(JSON.stringify({ lines: count(/[^\n]*\n|[^\n]+/g), words: count(/\S+/g) }));
