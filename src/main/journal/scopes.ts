import type { Agent } from '../../contract/agents.ts';
import { isInside } from '../system/inside.ts';
import type { Agents } from './agents.ts';
import type { Standing } from './conversations.ts';
import type { Journal } from './journal.ts';

/** Which memories and past conversations a model is shown. */
export interface MemoryView {
  /** A group sees its own and nothing else, and nobody else sees those. */
  circle: string | null;
  /** What is there for every agent. */
  shared: boolean;
  /** Whose own it sees besides. */
  agent: string | null;
}

/** All that a conversation may use: what its standing, its agent and every origin above it have in common. */
export interface Scope {
  /** Its agent, with each limit narrowed to that. Whatever runs a conversation reads this, never the stored agent. */
  agent: Agent;
  /** The agents of the conversation and of its origins, nearest first, as they are stored. */
  agents: Agent[];
  /** The conversation and its origins, nearest first. */
  line: Link[];
  /** The last of those. They all use its scratch folder. */
  rootId: number;
  /** Set when guests read the conversation. */
  circle: string | null;
  private: boolean;
  /** Null when it has no memory. */
  memory: MemoryView | null;
  /** An origin has been deleted, so nothing is allowed. */
  orphaned: boolean;
}

interface Link extends Standing {
  id: number;
  agent: string;
  model: string | null;
  private: boolean | number;
}

/** A conversation that is about to start. */
export type Prospect = Pick<Link, 'agent' | 'private'> & Partial<Link>;

const LINK = 'SELECT id, agent_id AS agent, model, private, reach, parent_id AS parent, circle FROM conversations';

type Limit = string[] | null;

const commonNames = (one: Limit, other: Limit) =>
  one && other ? one.filter((name) => other.includes(name)) : (one ?? other);

/** The folders that lie in both. */
export function commonFolders(one: string[], other: Limit): string[] {
  if (!other) return one;
  return [...new Set(one.flatMap((a) => other.flatMap((b) => (isInside(a, b) ? b : isInside(b, a) ? a : []))))];
}

/** A sub-agent with no model of its own takes its origin's. So does one that could not keep its origin local. */
function within(origin: Agent, agent: Agent): Agent {
  const { model, fallbacks } = agent.model === null || (origin.localOnly && !agent.localOnly) ? origin : agent;
  return {
    ...{ ...agent, model, fallbacks },
    localOnly: agent.localOnly || origin.localOnly,
    tools: commonNames(agent.tools, origin.tools),
    skills: commonNames(agent.skills, origin.skills),
    folders: agent.folders ? commonFolders(agent.folders, origin.folders) : origin.folders,
  };
}

function memoryOf(agents: Agent[], circle: string | null): MemoryView | null {
  if (agents.some(({ memory }) => memory === 'none')) return null;
  if (circle !== null) return { circle, shared: true, agent: null };
  const id = agents[0]?.id ?? null;
  const agent = agents.every((each) => each.id === id) ? id : null;
  const shared = agents.every(({ memory }) => memory === 'shared');
  return shared || agent ? { circle, shared, agent } : null;
}

/** What it knows goes to a chat service only where the owner has said so. */
export const isSealed = (scope: Scope) => scope.private || scope.agent.localOnly;

export const allowsSkill = ({ agent }: Scope, name: string) => agent.skills?.includes(name) ?? true;

/** The one place that says who can reach what. Nothing is kept, so a limit that the owner tightens holds at once. */
export class Scopes {
  readonly #journal: Journal;
  readonly #agents: Agents;

  constructor(journal: Journal, agents: Agents) {
    this.#journal = journal;
    this.#agents = agents;
  }

  of(conversation: number | Prospect): Scope {
    return this.#journal.reading(() => this.#workOut(conversation));
  }

  #workOut(conversation: number | Prospect): Scope {
    const { line, orphaned } = this.#lineOf(conversation);
    const agents = line.map((link) => this.#agents.get(link.agent));
    const guests = line.findLast((link) => link.reach === 'guests');
    const circle = guests ? (guests.circle ?? `conversation:${guests.id}`) : null;
    const agent = agents
      .map((each, at) => ({ ...each, model: line[at]?.model ?? each.model }))
      .reduceRight((origin, each) => within(origin, each));
    if (guests) {
      // The owner picks any other agent for a group. The default one is there unasked, and was told of the owner.
      Object.assign(agent, { skills: [], folders: [], instructions: agent.id === 'default' ? '' : agent.instructions });
    }
    if (orphaned) Object.assign(agent, { tools: [], skills: [], folders: [] });
    return {
      ...{ agent, agents, line, circle, orphaned },
      rootId: line.at(-1)?.id ?? 0,
      private: line.some((link) => link.private),
      memory: orphaned ? null : memoryOf(agents, circle),
    };
  }

  #lineOf(conversation: number | Prospect) {
    const find = (id: number) => this.#journal.get<Link>(`${LINK} WHERE id = ?`, id);
    const stub = ({ id = 0, model = null, reach = 'all', parent = null, circle = null, ...rest }: Prospect): Link => ({
      ...{ id, model, reach, parent, circle, agent: rest.agent, private: rest.private },
    });
    const first = typeof conversation === 'number' ? find(conversation) : stub(conversation);
    if (!first)
      return { line: [stub({ id: conversation as number, agent: 'default', private: true })], orphaned: true };
    const line = [first];
    for (let link: Link | undefined = first; link.parent !== null; line.push(link)) {
      link = find(link.parent);
      if (!link) return { line, orphaned: true };
    }
    return { line, orphaned: false };
  }
}
