// `npm run bench [-- NAME ARGUMENTS...]` runs bench/NAME.ts. docs/performance.md lists them.
import { existsSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { fail } from '../bin/new-node.js';
import { inRoot, prepare, runNode } from './prepare.js';

const given = process.argv.slice(2);
const [name, ...rest] = /^\w/.test(given[0] ?? '') ? given : ['speed', ...given];
const script = inRoot('bench', `${name}.ts`);
if (!existsSync(script)) fail(`There is no benchmark "${name}". docs/performance.md lists them.`);

prepare();
console.log(`${availableParallelism()} cores (${cpus()[0].model}), load ${loadavg()[0]}\n`);
runNode(['--conditions=yabby-source', script, ...rest]);
