import path from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import manifest from '#package' with { type: 'json' };
import { toProblem } from '../../contract/errors.ts';
import type { OpenCore } from '../api/core.ts';
import { exit, note } from './output.ts';

/** A command's code loads only when it runs. */
const modules = {
  ask: () => import('./ask.ts'),
  backups: () => import('./backups.ts'),
  changes: () => import('./changes.ts'),
  desktop: () => import('./desktop.ts'),
  doctor: () => import('./doctor.ts'),
  serve: () => import('./serve.ts'),
  settings: () => import('./settings.ts'),
  tools: () => import('./tools.ts'),
};

const wholeNumber = (least: number, most: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
};

const folderOption = (until: string) =>
  new Option('--folder <dir>', `grant a folder ${until}; the first is the working folder`).argParser(
    (folder, earlier: string[] = []) => {
      // An unset shell variable must not grant the current folder.
      if (!folder) throw new InvalidArgumentError('Give the path of a folder.');
      return [...earlier, path.resolve(folder)];
    },
  );

const modelOption = (description: string) =>
  new Option('--model <model>', `${description}, as claude/ID or ollama/NAME`).argParser((model) => {
    if (model.includes('/')) return model;
    throw new InvalidArgumentError('Write a model as claude/ID or ollama/NAME.');
  });

const serverCommand = (command: Command) =>
  command
    .option('--port <n>', 'the port; 0 takes a free one (default: the gatewayPort setting)', wholeNumber(0, 65_535))
    .option('--host <address>', 'listen on this address (default: 127.0.0.1)')
    .addOption(folderOption('while Yabby runs'))
    .addOption(modelOption('the default model'));

const dataCommand = (parent: Command, usage: string, description: string) =>
  parent.command(usage).description(description).option('--json', 'print JSON');

function addRunning(yabby: Command, open: OpenCore) {
  serverCommand(yabby.command('serve'))
    .description('run without a window, for a browser, scripts and OpenAI clients')
    .option('--json', 'print the address as JSON')
    .action(async (options) => (await modules.serve()).serve(open, options));
  serverCommand(yabby.command('start'))
    .description('run the desktop app, or serve where it cannot start')
    .action(async (options) => (await modules.desktop()).start(open, { ...yabby.opts(), ...options }));
  dataCommand(yabby, 'ask <text...>', 'send one message and print the reply; "-" stands for standard input')
    .option('--session <key>', 'start or continue this conversation (default: a new one)')
    .option('--agent <agent>', 'the agent of a new conversation')
    .addOption(modelOption('the model'))
    .addOption(folderOption('to this conversation'))
    .action(async (words, options) => (await modules.ask()).ask(open, words, options));

  const tools = yabby.command('tools').description('list the tools, or run one without a model');
  dataCommand(tools, 'list', 'list the tools').action(async (options) => (await modules.tools()).list(open, options));
  dataCommand(tools, 'run <name>', 'run a tool, with its arguments as JSON on standard input')
    .addOption(folderOption('to this call'))
    .action(async (name, options) => (await modules.tools()).run(open, name, options));
}

function addRepairing(yabby: Command, open: OpenCore) {
  dataCommand(yabby, 'changes', 'list the runs that changed files')
    .option('--session <key>', 'only in this conversation')
    .action(async (options) => (await modules.changes()).list(open, options));
  for (const verb of ['undo', 'redo'] as const) {
    dataCommand(yabby, `${verb} [paths...]`, `${verb} what the latest run changed, or only at these paths`)
      .option('--session <key>', 'the latest run in this conversation')
      .option('--run <id>', 'this run, as `yabby changes` lists it')
      .action(async (paths, options) => (await modules.changes()).reverse(open, verb, paths, options));
  }
  dataCommand(yabby, 'doctor', 'check the database, the sandbox, keys and models').action(async (options) =>
    (await modules.doctor()).doctor(open, options),
  );
  dataCommand(yabby, 'backup [path]', 'back up conversations and settings to one file')
    .option('--list', 'list the backups in the data folder instead')
    .action(async (target, options) => (await modules.backups()).backup(open, target, options));
  dataCommand(yabby, 'restore [path]', 'go back to a backup, by default the newest').action(async (source, options) =>
    (await modules.backups()).restore(source, options),
  );
}

function addSettings(yabby: Command, open: OpenCore) {
  const key = yabby.command('key').description('store or remove a key: anthropic, tavily or brave');
  key
    .command('set <name>')
    .description('store the key that is on standard input')
    .addOption(new Option('--store <place>', 'where keys go from now on').choices(['keychain', 'file']))
    .action(async (name, options) => (await modules.settings()).setKey(open, name, options));
  key
    .command('delete <name>')
    .description('remove a stored key')
    .action(async (name) => (await modules.settings()).deleteKey(open, name));

  const config = yabby.command('config').description('read or change settings');
  dataCommand(config, 'get [name]', 'print one setting, or all').action(async (name, options) =>
    (await modules.settings()).getSetting(open, name, options),
  );
  dataCommand(config, 'set <name> <value>', 'change a setting; the value is JSON or plain text').action(
    async (name, value, options) => (await modules.settings()).setSetting(open, name, value, options),
  );

  const grants = yabby.command('grants').description('what Yabby may do without asking');
  dataCommand(grants, 'list', 'list the grants').action(async (options) =>
    (await modules.settings()).listGrants(open, options),
  );
  dataCommand(grants, 'add <folder>', 'grant a folder, or any rule written as JSON').action(async (what, options) =>
    (await modules.settings()).addGrant(open, what, options),
  );
  grants
    .command('revoke <id>')
    .description('revoke a grant')
    .action(async (id) => (await modules.settings()).revokeGrant(open, id));

  dataCommand(yabby, 'usage', 'print tokens and cost by day')
    .option('--days <n>', 'how many days', wholeNumber(1, 366), 30)
    .action(async (options) => (await modules.settings()).usage(open, options));
}

/** Runs the command in `process.argv`, and ends the process. */
export async function runCommandLine(open: OpenCore): Promise<void> {
  const yabby = new Command('yabby')
    .description(`${manifest.description}\nWith no command, it opens the desktop app.`)
    .version(manifest.version)
    .configureOutput({
      outputError: (text) =>
        note(
          text
            .trim()
            .replace(/^error:/, 'yabby:')
            .replace('\n', ' '),
        ),
    })
    .helpCommand(true)
    .option('--quick', 'show or hide the quick prompt');
  addRunning(yabby, open);
  addRepairing(yabby, open);
  addSettings(yabby, open);
  // Last, because commands inherit this: a word that is no command reaches the action, which names it.
  yabby.allowExcessArguments().action(async (options) => {
    if (yabby.args.length > 0) yabby.error(`error: unknown command '${yabby.args[0]}'. See \`yabby --help\`.`);
    await (await modules.desktop()).openApp(options);
  });

  try {
    await yabby.parseAsync();
  } catch (error) {
    note(`yabby: ${toProblem(error).message.replace(/\s*\n\s*/g, ' ')}`);
    process.exitCode ||= 1;
  }
  await exit();
}
