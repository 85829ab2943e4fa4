import { EventEmitter, once } from 'node:events';
import type { Agent } from '../../contract/agents.ts';
import type { Journal } from '../journal/journal.ts';
import type { RunAddress } from '../journal/messages.ts';
import type { Scopes } from '../journal/scopes.ts';
import type { ModelFacts, Tokens } from '../providers/provider.ts';
import type { SettingsStore } from '../settings/settings.ts';
import { type Clock, dayOf } from '../system/clock.ts';
import { GROUPS, type Limit, limitReached, type Unit } from './spending-limit.ts';
import { NO_TOKENS, spentOn, totalOf } from './usage.ts';

/** With less room than this, a reply is not worth paying the prompt for. */
const FEWEST_OUTPUT_TOKENS = 1024;
const CHECKPOINT_MS = 1000;
/** So that other people cannot leave the owner and the schedules with nothing. */
const GROUPS_SHARE = 0.5;

interface Dependencies {
  journal: Journal;
  settings: SettingsStore;
  scopes: Scopes;
  clock: Clock;
  costOf(model: ModelFacts, tokens: Tokens): number | null;
}

export interface Intent {
  /** Null for a call in the background. */
  run: RunAddress | null;
  agent: string;
  /** It is for a group, although it has no run. */
  guests?: boolean;
  model: ModelFacts;
  mostPromptTokens: number;
}

export interface Reservation {
  maxOutputTokens: number;
  /** The tokens billed so far. They stand if the request breaks, or Yabby does. */
  progress(tokens: Tokens): void;
  /** Records what was billed, and frees the rest. Only the first call counts. */
  settle(): void;
}

type Payer = Pick<Agent, 'id' | 'name' | 'budget'>;

/** Where a cost is booked. Delegated work is booked to the conversation that it came from, and every agent on the way pays. */
interface Account {
  runId: string | undefined;
  conversationId: number | null;
  agent: string;
  payers: Payer[];
}

/** Every model call passes here. Each holds its worst case until it ends, so calls cannot pass the cap together. */
export class SpendingCap {
  readonly #with: Dependencies;
  readonly #held = new Set<{ unit: Unit; amount: number; payers: Payer[] }>();
  readonly #freed = new EventEmitter().setMaxListeners(0);
  #spent: ({ day: string } & Record<Unit, number>) | undefined;

  constructor(dependencies: Dependencies) {
    this.#with = dependencies;
    // Calls that a crash cut off were billed all the same.
    dependencies.journal.run('UPDATE model_calls SET settled = 1 WHERE NOT settled');
  }

  async reserve(intent: Intent, signal: AbortSignal): Promise<Reservation> {
    const { model } = intent;
    const fewest = Math.min(FEWEST_OUTPUT_TOKENS, model.maxOutputTokens);
    for (;;) {
      signal.throwIfAborted();
      const account = this.#accountOf(intent);
      const { unit, amount: most } = this.#worstCase(intent, model.maxOutputTokens);
      if (most === 0) return this.#open(intent, account, model.maxOutputTokens);
      const limits = this.#limitsOn(account, unit);
      const least = this.#worstCase(intent, fewest).amount;
      const reached = limits.find(({ cap, used }) => least > cap - used);
      if (reached) throw limitReached(reached, unit, model.id);

      const tight = limits.filter(({ cap, used, held }) => held + most > cap - used);
      if (tight.length === 0) return this.#open(intent, account, model.maxOutputTokens);
      if (tight.every(({ held }) => held === 0)) {
        const share = (Math.min(...tight.map(({ cap, used }) => cap - used)) - least) / (most - least);
        return this.#open(intent, account, fewest + Math.floor(share * (model.maxOutputTokens - fewest)));
      }
      await once(this.#freed, 'freed', { signal });
    }
  }

  /** For a service whose price is known beforehand. It counts at once, and what is returned corrects the sum. */
  charge({ service, dollars, ...by }: Pick<Intent, 'run' | 'agent' | 'guests'> & { service: string; dollars: number }) {
    const { journal } = this.#with;
    const account = this.#accountOf(by);
    const reached = this.#limitsOn(account, 'dollars').find(({ cap, used, held }) => used + held + dollars > cap);
    if (dollars > 0 && reached) throw limitReached(reached, 'dollars', service);
    const id = this.#record(account, {
      model: service,
      day: this.#today().day,
      settled: 1,
      inputTokens: 0,
      cost: null,
    });
    const count = (billed: number) => {
      journal.run('UPDATE model_calls SET cost = ? WHERE id = ?', billed, id);
      this.#spent = undefined;
      journal.publish('stale', { topic: 'usage' });
    };
    count(dollars);
    return count;
  }

  #accountOf({ run, agent, guests }: Pick<Intent, 'run' | 'agent' | 'guests'>): Account {
    const scope = this.#with.scopes.of(run?.conversationId ?? { agent, private: false });
    const groups = { id: GROUPS, name: GROUPS, budget: this.#with.settings.current.dailyCap * GROUPS_SHARE };
    const payers = guests || scope.circle !== null ? [...scope.agents, groups] : scope.agents;
    return { runId: run?.runId, conversationId: run ? scope.rootId : null, agent, payers };
  }

  /** The daily cap, and each payer's budget. For a model with no price, a budget is the same share of the token cap. */
  #limitsOn({ payers }: Account, unit: Unit): Limit[] {
    const { dailyCap, dailyTokenCap } = this.#with.settings.current;
    const { day, [unit]: used } = this.#today();
    const inUnit = (dollars: number) =>
      unit === 'dollars' ? dollars : Math.floor(dailyTokenCap * (dollars && Math.min(1, dollars / dailyCap)));
    const heldBy = (id?: string) =>
      [...this.#held]
        .filter((hold) => hold.unit === unit && (!id || hold.payers.some((payer) => payer.id === id)))
        .reduce((sum, { amount }) => sum + amount, 0);
    const budgets = payers.flatMap(({ id, name, budget }) =>
      budget === null
        ? []
        : { agent: name, cap: inUnit(budget), used: spentOn(this.#with.journal, day, id)[unit], held: heldBy(id) },
    );
    return [{ cap: unit === 'dollars' ? dailyCap : dailyTokenCap, used, held: heldBy() }, ...budgets];
  }

  #record({ payers, ...account }: Account, call: object) {
    const above = payers.length > 1 ? JSON.stringify(payers.slice(1).map(({ id }) => id)) : null;
    return this.#with.journal.run(
      `INSERT INTO model_calls (run_id, conversation_id, agent_id, payers, model, day, settled, input_tokens, output_tokens, cost)
       VALUES (@runId, @conversationId, @agent, @above, @model, @day, @settled, @inputTokens, 0, @cost)`,
      { ...account, ...call, above },
    ).lastInsertRowid;
  }

  #worstCase({ model, mostPromptTokens }: Intent, outputTokens: number) {
    const ways = (['inputTokens', 'cacheWriteTokens', 'cacheReadTokens'] as const).map((kind) =>
      this.#measure(model, { ...NO_TOKENS, outputTokens, [kind]: mostPromptTokens }),
    );
    return ways.reduce((worst, way) => (way.amount > worst.amount ? way : worst));
  }

  #measure(model: ModelFacts, tokens: Tokens): { unit: Unit; amount: number } {
    const cost = this.#with.costOf(model, tokens);
    return cost === null ? { unit: 'tokens', amount: totalOf(tokens) } : { unit: 'dollars', amount: cost };
  }

  #open(intent: Intent, account: Account, maxOutputTokens: number): Reservation {
    const { journal, clock, costOf } = this.#with;
    const { model } = intent;
    const day = dayOf(clock.now());
    const estimate = { ...NO_TOKENS, inputTokens: intent.mostPromptTokens };
    const { inputTokens } = estimate;
    const id = this.#record(account, { model: model.id, day, settled: 0, inputTokens, cost: costOf(model, estimate) });
    const hold = { ...this.#worstCase(intent, maxOutputTokens), payers: account.payers };
    this.#held.add(hold);
    let billed = NO_TOKENS;
    let storedAt = clock.now();
    const store = (settled: 0 | 1) => {
      storedAt = clock.now();
      journal.run(
        `UPDATE model_calls SET input_tokens = @inputTokens, output_tokens = @outputTokens, settled = @settled,
           cache_read_tokens = @cacheReadTokens, cache_write_tokens = @cacheWriteTokens, cost = @cost WHERE id = @id`,
        { ...billed, cost: costOf(model, billed), settled, id },
      );
    };
    return {
      maxOutputTokens,
      progress(tokens) {
        billed = tokens;
        if (clock.now() - storedAt >= CHECKPOINT_MS) store(0);
      },
      settle: () => {
        if (!this.#held.delete(hold)) return;
        const { unit, amount } = this.#measure(model, billed);
        if (this.#spent?.day === day) this.#spent[unit] += amount;
        this.#freed.emit('freed');
        journal.commitLightly(() =>
          totalOf(billed) > 0 ? store(1) : journal.run('DELETE FROM model_calls WHERE id = ?', id),
        );
        journal.publish('stale', { topic: 'usage' });
      },
    };
  }

  #today() {
    const day = dayOf(this.#with.clock.now());
    if (this.#spent?.day !== day) this.#spent = { day, ...spentOn(this.#with.journal, day) };
    return this.#spent;
  }
}
