import { inRoot, prepare, runNode } from './prepare.js';

prepare();

// `npm test -- FILE...` runs only those files.
const given = process.argv.slice(2);
const forPlaywright = given.filter((file) => /(^|[\\/])e2e\b/.test(file));
const forNode =
  given.length > 0 ? given.filter((file) => !forPlaywright.includes(file)) : ['{src,test,tools}/**/*.test.ts'];

if (forNode.length > 0) runNode(['--conditions=source', '--test', '--test-timeout=300000', ...forNode]);
if (given.length === 0 || forPlaywright.length > 0) {
  runNode([inRoot('node_modules', 'playwright', 'cli.js'), 'test', ...forPlaywright]);
}
