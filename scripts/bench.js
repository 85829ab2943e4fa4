import { prepare, runNode } from './prepare.js';

prepare();
runNode(['--conditions=source', 'bench/run.ts', ...process.argv.slice(2)]);
