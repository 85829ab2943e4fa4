import path from 'node:path';
import { stringify } from 'yaml';
import { writeFiles } from './temporary.ts';

/** Sets a variable for each argument. It is enough for flat arguments with no quotes or commas in them. */
const READ_ARGUMENTS = `read -r json; while [[ $json =~ \\"([a-z]+)\\":\\"([^\\"]*)\\" ]]; do
  printf -v "\${BASH_REMATCH[1]}" %s "\${BASH_REMATCH[2]}"; json=\${json/"\${BASH_REMATCH[0]}"}; done`;

/** Drops a tool into the data folder. It runs a bash `script`, and takes the text arguments `from`, `to` and `say`. */
export function dropTool(dataFolder, name, script, manifest = {}) {
  const folder = path.join(dataFolder, 'tools', name);
  const input_schema = { properties: { from: 'string', to: 'string', say: 'string' } };
  writeFiles(folder, {
    'tool.yaml': stringify({
      name,
      description: `The ${name} tool.`,
      command: 'bash main.sh',
      input_schema,
      ...manifest,
    }),
    'main.sh': `${READ_ARGUMENTS}\n${script}\n`,
  });
  return folder;
}

export const toolNamed = async (yabby, name) => (await yabby.call('tools.list')).findLast((tool) => tool.name === name);

export const acceptTool = async (yabby, name) =>
  yabby.call('tools.accept', { name, digest: (await toolNamed(yabby, name)).digest ?? 'broken' });

/** Drops a tool in and accepts it. */
export async function addTool(yabby, name, script, manifest = {}) {
  const folder = dropTool(yabby.env.YABBY_HOME, name, script, manifest);
  await acceptTool(yabby, name);
  return folder;
}
