import type { Agent } from '../../contract/conversation.ts';
import { toProblem, YabbyError } from '../../contract/errors.ts';
import type { ValidParams } from '../../contract/methods.ts';
import type { Check } from '../../contract/status.ts';
import type { Handlers } from './core.ts';
import type { Services } from './services.ts';

type Choices = Pick<Agent, 'name' | 'model' | 'fallbacks' | 'localOnly'>;

export const modelsOf = ({ model, fallbacks }: Choices) => (model ? [model, ...fallbacks] : fallbacks);

/** Throws unless the model exists, and this agent may use it. */
async function checkModel({ models }: Services, agent: Choices, id: string) {
  const { local } = await models.describe(id);
  if (local || !agent.localOnly) return;
  const message = `${agent.name} cannot be local only and use ${id}, which counts as a cloud model.`;
  throw new YabbyError('bad_request', message);
}

async function save(services: Services, { id, ...changes }: ValidParams<'agents.save'>): Promise<Agent> {
  const { agents } = services;
  const before = agents.find(id);
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const agent = { name: id, model: null, fallbacks: [], localOnly: false, ...before, ...Object.fromEntries(given), id };
  const wanted = modelsOf(agent);
  const twice = wanted.find((model, at) => wanted.indexOf(model) < at);
  if (twice) throw new YabbyError('bad_request', `${twice} is among ${agent.name}'s models twice. Name each once.`);
  if (agent.localOnly && !agent.model) {
    const why = 'since the default model may be in the cloud';
    throw new YabbyError('bad_request', `To be local only, ${agent.name} needs a local model of its own, ${why}.`);
  }
  // A model that is down today must not stand in the way of other changes.
  const checked = before && (before.localOnly || !agent.localOnly) ? modelsOf(before) : [];
  for (const model of wanted) if (!checked.includes(model)) await checkModel(services, agent, model);
  if (JSON.stringify(agents.find(id)) !== JSON.stringify(before)) {
    throw new YabbyError('conflict', `${agent.name} was changed meanwhile. Try again.`);
  }
  return agents.save(agent);
}

export const agentHandlers = (services: Services): Handlers<'agents.list' | 'agents.save' | 'agents.remove'> => ({
  'agents.list': () => services.agents.list(),
  'agents.save': (params) => save(services, params),
  'agents.remove'({ id }) {
    if (services.memories.rows.has({ agent: id })) {
      throw new YabbyError('conflict', `The agent "${id}" has memories of its own. Forget or share them first.`);
    }
    services.agents.remove(id);
    return null;
  },
});

/** For the doctor: one check for each agent that has models of its own. */
export function agentChecks(services: Services): Promise<Check[]> {
  const check = async (agent: Agent): Promise<Check> => {
    const name = `Agent ${agent.id}`;
    const outcomes = await Promise.allSettled(modelsOf(agent).map((id) => checkModel(services, agent, id)));
    const faults = outcomes.flatMap((outcome) =>
      outcome.status === 'rejected' ? toProblem(outcome.reason).message : [],
    );
    if (faults.length > 0) {
      return { name, state: 'warning', detail: [...new Set(faults)].join(' '), fix: 'Change its models in Settings.' };
    }
    const order = [agent.model ?? 'The default model', ...agent.fallbacks].join(', then ');
    return { name, state: 'ok', detail: agent.localOnly ? `${order}; local only` : order };
  };
  const choosers = services.agents.list().filter((agent) => modelsOf(agent).length > 0);
  return Promise.all(choosers.map(check));
}
