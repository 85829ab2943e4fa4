// The package's own types bring in those of the DOM, which the core must not see.
declare module '@xterm/addon-serialize/lib/addon-serialize.js' {
  import type { ITerminalAddon } from '@xterm/headless';

  const serializing: { SerializeAddon: new () => ITerminalAddon & { serialize(): string } };
  export default serializing;
}
