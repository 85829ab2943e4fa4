import { Command, InvalidArgumentError, Option } from 'commander';
import manifest from '#package' with { type: 'json' };
import { toProblem } from '../../contract/errors.ts';
import type { OpenCore } from '../api/core.ts';
import { addMemory } from './memory-commands.ts';
import { addOffice } from './office-commands.ts';
import { dataCommand, folderOption, storeOption, wholeNumber } from './options.ts';
import { exit, note } from './output.ts';
import { addTools } from './tools-commands.ts';

/** A command's code loads only when it runs. */
const modules = {
  ask: () => import('./ask.ts'),
  backups: () => import('./backups.ts'),
  changes: () => import('./changes.ts'),
  desktop: () => import('./desktop.ts'),
  doctor: () => import('./doctor.ts'),
  models: () => import('./models.ts'),
  serve: () => import('./serve.ts'),
  settings: () => import('./settings.ts'),
};

const modelOption = (description: string) =>
  new Option('--model <model>', `${description}, as claude/ID, ollama/NAME or PROVIDER/NAME`).argParser((model) => {
    if (model.includes('/')) return model;
    throw new InvalidArgumentError('Write a model as claude/ID, ollama/NAME or PROVIDER/NAME.');
  });

const serverCommand = (command: Command) =>
  command
    .option('--port <n>', 'the port; 0 takes a free one (default: the gatewayPort setting)', wholeNumber(0, 65_535))
    .option('--host <address>', 'listen on this address (default: 127.0.0.1)')
    .addOption(folderOption('while Yabby runs'))
    .addOption(modelOption('the default model'));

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
    .option('--private', 'start a conversation that neither reads nor writes memory')
    .addOption(modelOption('the model'))
    .addOption(folderOption('to this conversation'))
    .action(async (words, options) => (await modules.ask()).ask(open, words, options));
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
    .addOption(storeOption())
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

function addModels(yabby: Command, open: OpenCore) {
  const agents = yabby.command('agents').description('agents, their models and their fallbacks');
  dataCommand(agents, 'list', 'list the agents').action(async (options) =>
    (await modules.models()).listAgents(open, options),
  );
  dataCommand(agents, 'set <id>', 'make an agent, or change one')
    .alias('add')
    .option('--name <name>', 'what it is called')
    .option('--model <model>', 'its model, or "default"')
    .option('--fallbacks <models>', 'the models to try next, in order, with commas between; "" for none')
    .option('--local-only', 'never send anything to a cloud model')
    .option('--no-local-only', 'allow cloud models')
    .action(async (id, options) => (await modules.models()).saveAgent(open, id, options));
  dataCommand(agents, 'remove <id>', 'remove an agent that has no conversations').action(async (id, options) =>
    (await modules.models()).remove(open, 'agents', id, options),
  );

  const providers = yabby.command('providers').description('OpenAI-compatible model servers');
  dataCommand(providers, 'list', 'list the providers that you added').action(async (options) =>
    (await modules.models()).listProviders(open, options),
  );
  dataCommand(providers, 'add <id>', 'add a provider, or change one; its models are written ID/NAME')
    .alias('set')
    .option(
      '--preset <name>',
      'deepseek, qwen, qwen-cn, openai, vllm, lmstudio or custom (default: the id, if it is one)',
    )
    .option('--url <address>', 'the base URL, which often ends in /v1')
    .option('--key', 'store the key that is on standard input')
    .option('--no-key', 'remove the stored key')
    .addOption(storeOption())
    .option('--local', 'its models run on your own hardware, and it passes nothing on to a cloud')
    .option('--no-local', 'count its models as cloud models')
    .option('--models <names>', 'offer these, with commas between; "" offers what the server lists')
    .option('--window <tokens>', "its models' window; 0 takes it from the server", wholeNumber(0, 10_000_000))
    .action(async (id, options) => (await modules.models()).saveProvider(open, id, options));
  dataCommand(providers, 'test <id>', 'ask a provider for its models').action(async (id, options) =>
    (await modules.models()).testProvider(open, id, options),
  );
  dataCommand(providers, 'remove <id>', 'remove a provider and its stored key').action(async (id, options) =>
    (await modules.models()).remove(open, 'providers', id, options),
  );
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
  addTools(yabby, open);
  addMemory(yabby, open);
  addOffice(yabby, open);
  addRepairing(yabby, open);
  addSettings(yabby, open);
  addModels(yabby, open);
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
