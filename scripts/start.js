import { handOver, nodeIsNewEnough } from '../bin/new-node.js';
import { prepare } from './prepare.js';

// npm passes a signal on only to its shell, which ends without telling this process.
const shell = process.ppid;
const watching = setInterval(() => {
  if (process.ppid === shell || !process.env.npm_lifecycle_event) return;
  clearInterval(watching);
  process.kill(process.pid, 'SIGTERM');
}, 500).unref();

prepare();
if (!nodeIsNewEnough) handOver(process.argv[1], process.argv.slice(2));

// `npm start -- ask hi` is `yabby ask hi`. Options alone go to `yabby start`.
const given = process.argv.slice(2);
const args = /^[a-z]/.test(given[0] ?? '') ? given : ['start', ...given];
// npm has moved to the project's folder, but relative paths are meant from where the user is.
process.chdir(process.env.INIT_CWD ?? '.');

process.argv.splice(2, Infinity, ...args);
await import('../bin/yabby.js');
