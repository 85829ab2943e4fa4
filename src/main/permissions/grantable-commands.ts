import { isDeepStrictEqual } from 'node:util';

const starts = (programs: Record<string, string>) =>
  Object.entries(programs).flatMap(([program, verbs]) => verbs.split(' ').map((verb) => [program, verb]));

const PACKAGE_INSTALLS = starts({
  npm: 'install i ci update',
  pnpm: 'install i add update',
  yarn: 'install add',
  bun: 'install add',
  pip: 'install download',
  pip3: 'install download',
  uv: 'sync add lock',
  poetry: 'install add',
  cargo: 'fetch add update',
  go: 'get mod',
  gem: 'install',
  bundle: 'install',
  composer: 'install require',
});

/** A list of what may be granted, because no list of shells, interpreters and wrappers could be complete. */
const GRANTABLE = [...PACKAGE_INSTALLS, ...starts({ git: 'fetch pull clone ls-remote' }), ['curl'], ['wget']];

export const startsWith = (words: readonly string[], start: readonly string[]) =>
  isDeepStrictEqual(words.slice(0, start.length), start);

/** The start of a command that a grant could name, if there is one. */
export const grantableStart = (words: readonly string[]) => GRANTABLE.find((start) => startsWith(words, start));

export const installsPackages = (words: readonly string[]) =>
  PACKAGE_INSTALLS.some((start) => startsWith(words, start));
