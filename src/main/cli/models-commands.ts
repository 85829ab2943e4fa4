import type { Command } from 'commander';
import type { OpenCore } from '../api/core.ts';
import { dataCommand, storeOption, wholeNumber } from './options.ts';

const load = () => import('./models.ts');

export function addModels(yabby: Command, open: OpenCore) {
  const providers = yabby.command('providers').description('OpenAI-compatible model servers');
  dataCommand(providers, 'list', 'list the providers that you added').action(async (options) =>
    (await load()).listProviders(open, options),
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
    .action(async (id, options) => (await load()).saveProvider(open, id, options));
  dataCommand(providers, 'test <id>', 'ask a provider for its models').action(async (id, options) =>
    (await load()).testProvider(open, id, options),
  );
  dataCommand(providers, 'remove <id>', 'remove a provider and its stored key').action(async (id, options) =>
    (await load()).removeProvider(open, id, options),
  );
}
