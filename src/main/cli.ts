import { runCommandLine } from './cli/program.ts';

void runCommandLine(async (options) => (await import('./compose.ts')).openCore(options));
