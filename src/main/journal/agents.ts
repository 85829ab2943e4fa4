import type { Agent } from '../../contract/conversation.ts';
import { YabbyError } from '../../contract/errors.ts';
import type { Journal } from './journal.ts';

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
