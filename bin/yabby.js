#!/usr/bin/env node
import module from 'node:module';
import { fail, handOver, nodeIsNewEnough } from './new-node.js';

if (nodeIsNewEnough) {
  module.enableCompileCache();
  const cli = new URL('../out/main/cli.js', import.meta.url);
  if (!process.getBuiltinModule('node:fs').existsSync(cli)) fail('Yabby is not built yet. Run `npm run build`.');
  await import(cli);
} else {
  handOver(process.argv[1], process.argv.slice(2));
}
