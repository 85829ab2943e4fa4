import { call } from '../../contract/call.ts';
import type { Agent } from '../../contract/conversation.ts';
import { YabbyError } from '../../contract/errors.ts';
import type { Params } from '../../contract/methods.ts';
import type { AddedProvider, PresetName } from '../../contract/providers.ts';
import type { Settings } from '../../contract/settings.ts';
import type { Model } from '../../contract/status.ts';
import type { OpenCore } from '../api/core.ts';
import { type Printing, print, table } from './output.ts';
import { request, withCore } from './reach.ts';
import { readKey, storingKey } from './settings.ts';

const commaList = (text: string | undefined) => text?.split(/[\s,]+/).filter(Boolean);

const agentTable = (agents: Agent[]) =>
  table([
    ['Agent', 'Name', 'Model', 'Fallbacks', 'Local only'],
    ...agents.map(({ id, name, model, fallbacks, localOnly }) => [
      id,
      name,
      model ?? 'default',
      fallbacks.join(', ') || 'none',
      localOnly ? 'yes' : 'no',
    ]),
  ]);

export async function listAgents(open: OpenCore, options: Printing) {
  const agents = await request(open, 'agents.list', {});
  print(agents, options, agentTable(agents));
}

type AgentOptions = Printing & Pick<Params<'agents.save'>, 'name' | 'model' | 'localOnly'> & { fallbacks?: string };

export async function saveAgent(open: OpenCore, verb: 'add' | 'set', id: string, options: AgentOptions) {
  const { json, model, fallbacks, ...rest } = options;
  const changes = { id, ...rest, model: model === 'default' ? null : model, fallbacks: commaList(fallbacks) };
  const agent = await withCore(open, async (bridge) => {
    const exists = (await call(bridge, 'agents.list', {})).some((each) => each.id === id);
    if (exists === (verb === 'set')) return call(bridge, 'agents.save', changes);
    throw exists
      ? new YabbyError('conflict', `There is already an agent "${id}". \`yabby agents set\` changes it.`)
      : new YabbyError('not_found', `There is no agent "${id}". \`yabby agents add\` makes one.`);
  });
  print(agent, { json }, agentTable([agent]));
}

export async function remove(open: OpenCore, kind: 'agents' | 'providers', id: string, options: Printing) {
  await request(open, `${kind}.remove`, { id });
  print({ removed: id }, options, `Removed ${id}.`);
}

const providerTable = (providers: AddedProvider[]) =>
  table([
    ['Provider', 'Address', 'Counts as', 'Key'],
    ...providers.map(({ id, baseUrl, local, keySource, keyVariable }) => [
      id,
      baseUrl,
      local ? 'local' : 'cloud',
      keySource ?? `none (${keyVariable})`,
    ]),
  ]);

export async function listProviders(open: OpenCore, options: Printing) {
  const providers = await request(open, 'providers.list', {});
  const none = 'There are only Claude and Ollama. `yabby providers add --help` says how to add another.';
  print(providers, options, providers.length > 0 ? providerTable(providers) : none);
}

interface ProviderOptions extends Printing {
  preset?: PresetName;
  url?: string;
  local?: boolean;
  models?: string;
  window?: number;
  key?: boolean;
  store?: Settings['secretStore'];
}

export async function saveProvider(open: OpenCore, id: string, options: ProviderOptions) {
  const { preset, url: baseUrl, local, window } = options;
  const key = options.key ? await readKey(id) : options.key === false ? null : undefined;
  const changes = {
    id,
    preset,
    baseUrl,
    local,
    key,
    models: commaList(options.models),
    window: window === 0 ? null : window,
  };
  const provider = await withCore(open, (bridge) =>
    storingKey(bridge, options.store, () => call(bridge, 'providers.save', changes)),
  );
  print(provider, options, providerTable([provider]));
}

function costOf({ local, price }: Model) {
  if (local) return 'local';
  return price ? `cloud, $${price.input} in, $${price.output} out` : 'cloud, capped by tokens';
}

export async function testProvider(open: OpenCore, id: string, options: Printing) {
  const models = await request(open, 'providers.test', { id });
  const rows = models.map((model) => [model.id, model.window.toLocaleString('en'), costOf(model)]);
  print(models, options, table([['Model', 'Window', 'Runs'], ...rows]));
}
