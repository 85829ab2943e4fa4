import type { Manifest } from './manifest.ts';

/** What a tool asks for, in the user's words. Yabby writes these, and the sandbox holds the tool to them. */
export function asksOf({ paths, hosts, secrets }: Manifest): string[] {
  const named = (selectors: string[]) => selectors.map((selector) => `“${selector}”`).join(', ');
  const beside = paths.beside.length > 0 ? `, and files of the same name with ${named(paths.beside)} added` : '';
  const opens = paths.fixed.length + paths.read.length + paths.edit.length > 0;
  const asks = [
    paths.fixed.length > 0 && `Read ${named(paths.fixed)} at every call`,
    paths.read.length > 0 && `Read the files and folders that a call names in ${named(paths.read)}${beside}`,
    paths.edit.length > 0 &&
      `Read and change the files that a call names in ${named(paths.edit)}, and add files beside them`,
    paths.write.length > 0 && `Write the files that a call names in ${named(paths.write)}, and add files beside them`,
    hosts.length > 0 && `Send its arguments${opens ? ' and what it reads' : ''} to ${hosts.join(', ')}`,
    secrets.length > 0 && `Use the keys that you give it as ${secrets.join(', ')}`,
  ];
  return asks.filter((ask) => ask !== false);
}
