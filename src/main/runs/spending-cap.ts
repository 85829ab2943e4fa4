import { EventEmitter, once } from 'node:events';
import { YabbyError } from '../../contract/errors.ts';
import type { Journal } from '../journal/journal.ts';
import type { RunAddress } from '../journal/messages.ts';
import type { ModelFacts, Tokens } from '../providers/provider.ts';
import type { SettingsStore } from '../settings/settings.ts';
import { type Clock, dayOf } from '../system/clock.ts';
import { NO_TOKENS, spentOn, totalOf } from './usage.ts';

/** With less room than this, a reply is not worth paying the prompt for. */
const FEWEST_OUTPUT_TOKENS = 1024;
const CHECKPOINT_MS = 1000;

interface Dependencies {
  journal: Journal;
  settings: SettingsStore;
  clock: Clock;
  costOf(model: ModelFacts, tokens: Tokens): number | null;
}

export interface Intent {
  /** Null for a call in the background. */
  run: RunAddress | null;
  agent: string;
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

/** A priced model is capped in dollars, and a cloud model with no known price in tokens. */
type Unit = 'dollars' | 'tokens';

/** Every model call passes here. Each holds its worst case until it ends, so calls cannot pass the cap together. */
export class SpendingCap {
  readonly #with: Dependencies;
  readonly #held = new Set<{ unit: Unit; amount: number }>();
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
      const { unit, amount: most } = this.#worstCase(intent, model.maxOutputTokens);
      if (most === 0) return this.#open(intent, model.maxOutputTokens);
      const { dailyCap, dailyTokenCap } = this.#with.settings.current;
      const left = (unit === 'dollars' ? dailyCap : dailyTokenCap) - this.#today()[unit];
      const least = this.#worstCase(intent, fewest).amount;
      if (least > left) throw this.#reached(unit, model);

      const held = this.#heldIn(unit);
      if (held + most <= left) return this.#open(intent, model.maxOutputTokens);
      const share = (left - least) / (most - least);
      if (held === 0) return this.#open(intent, fewest + Math.floor(share * (model.maxOutputTokens - fewest)));
      await once(this.#freed, 'freed', { signal });
    }
  }

  /** For a service whose price is known beforehand. It counts at once, and what is returned corrects the sum. */
  charge({ run, agent, service, dollars }: Pick<Intent, 'run' | 'agent'> & { service: string; dollars: number }) {
    const { journal, settings } = this.#with;
    const { day, dollars: spent } = this.#today();
    if (dollars > 0 && spent + this.#heldIn('dollars') + dollars > settings.current.dailyCap) {
      throw this.#reached('dollars', { id: service });
    }
    const { lastInsertRowid: id } = journal.run(
      `INSERT INTO model_calls (run_id, conversation_id, agent_id, model, day, settled, input_tokens, output_tokens)
       VALUES (?, ?, ?, ?, ?, 1, 0, 0)`,
      ...[run?.runId, run?.conversationId, agent, service, day],
    );
    const count = (billed: number) => {
      journal.run('UPDATE model_calls SET cost = ? WHERE id = ?', billed, id);
      this.#spent = undefined;
      journal.publish('stale', { topic: 'usage' });
    };
    count(dollars);
    return count;
  }

  #heldIn(unit: Unit) {
    return [...this.#held].reduce((sum, each) => sum + (each.unit === unit ? each.amount : 0), 0);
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

  #open(intent: Intent, maxOutputTokens: number): Reservation {
    const { journal, clock, costOf } = this.#with;
    const { run, agent, model } = intent;
    const day = dayOf(clock.now());
    const estimate = { ...NO_TOKENS, inputTokens: intent.mostPromptTokens };
    const { lastInsertRowid: id } = journal.run(
      `INSERT INTO model_calls (run_id, conversation_id, agent_id, model, day, input_tokens, output_tokens, cost)
       VALUES (?, ?, ?, ?, ?, ?, 0, ?)`,
      ...[run?.runId, run?.conversationId, agent, model.id, day, estimate.inputTokens, costOf(model, estimate)],
    );
    const hold = this.#worstCase(intent, maxOutputTokens);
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

  #reached(unit: Unit, model: { id: string }) {
    const { dailyCap, dailyTokenCap } = this.#with.settings.current;
    const spent = this.#today();
    const [cap, used] =
      unit === 'dollars'
        ? [`$${dailyCap.toFixed(2)}`, `$${spent.dollars.toFixed(2)}`]
        : [`${dailyTokenCap.toLocaleString('en')} tokens`, spent.tokens.toLocaleString('en')];
    const why = unit === 'tokens' ? `${model.id} has no known price, so it is capped by tokens. ` : '';
    return new YabbyError(
      'budget',
      `${why}The next step could pass today's cap of ${cap} (${used} used). Raise the cap, use a local model, or wait until tomorrow.`,
    );
  }
}
