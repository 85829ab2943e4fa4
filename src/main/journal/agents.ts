import type { Agent } from '../../contract/conversation.ts';
import { YabbyError } from '../../contract/errors.ts';
import type { Journal } from './journal.ts';

const MOST_AGENTS = 100;

/** Every table whose rows can belong to an agent, so that removing one never takes anything with it. */
const BELONGINGS = `SELECT owner.name AS kind, link."from" AS column
  FROM sqlite_schema owner, pragma_foreign_key_list(owner.name) link WHERE link."table" = 'agents'`;

type Row = Omit<Agent, 'fallbacks' | 'localOnly'> & { fallbacks: string; localOnly: number };

export class Agents {
  readonly #journal: Journal;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  list(): Agent[] {
    const sql = 'SELECT id, name, instructions, model, fallbacks, local_only AS localOnly FROM agents ORDER BY rowid';
    const rows = this.#journal.all<Row>(sql);
    return rows.map((row) => ({ ...row, fallbacks: JSON.parse(row.fallbacks), localOnly: row.localOnly === 1 }));
  }

  find(id: string): Agent | undefined {
    return this.list().find((each) => each.id === id);
  }

  save({ id, name, model, fallbacks, localOnly }: Omit<Agent, 'instructions'>): Agent {
    if (!this.find(id) && this.list().length >= MOST_AGENTS) {
      throw new YabbyError('too_large', `There are ${MOST_AGENTS} agents already. Remove one first.`);
    }
    this.#journal.run(
      `INSERT INTO agents (id, name, model, fallbacks, local_only) VALUES (@id, @name, @model, @fallbacks, @localOnly)
       ON CONFLICT DO UPDATE SET name = @name, model = @model, fallbacks = @fallbacks, local_only = @localOnly`,
      { id, name, model, fallbacks: JSON.stringify(fallbacks), localOnly: Number(localOnly) },
    );
    this.#journal.publish('stale', { topic: 'agents' });
    return this.get(id);
  }

  remove(id: string): void {
    const { name } = this.get(id);
    if (id === 'default') throw new YabbyError('conflict', `${name} is the default agent, which cannot be removed.`);
    const owned = this.#journal
      .all<{ kind: string; column: string }>(BELONGINGS)
      .filter(({ kind, column }) => this.#journal.get(`SELECT 1 FROM "${kind}" WHERE "${column}" = ?`, id))
      .map(({ kind }) => kind);
    if (owned.length > 0)
      throw new YabbyError('conflict', `${name} still has ${owned.join(' and ')}. Delete them first.`);
    this.#journal.run('DELETE FROM agents WHERE id = ?', id);
    this.#journal.publish('stale', { topic: 'agents' });
  }

  get(id: string): Agent {
    const agents = this.list();
    const agent = agents.find((each) => each.id === id);
    if (agent) return agent;
    throw new YabbyError(
      'not_found',
      `There is no agent "${id}". The agents are: ${agents.map((each) => each.id).join(', ')}.`,
    );
  }
}
