import { CHANNELS, type ChannelName, type ChannelState } from '../../contract/channels.ts';
import { toProblem } from '../../contract/errors.ts';
import type { Records } from '../journal/records.ts';
import type { Network } from '../network/network.ts';
import type { EndingListener } from '../runs/finish.ts';
import type { Redactor } from '../secrets/redactor.ts';
import type { Secrets } from '../secrets/secrets.ts';
import type { Clock } from '../system/clock.ts';
import { DAY } from '../system/clock.ts';
import type { Paths } from '../system/paths.ts';
import { takingTurns } from '../system/turns.ts';
import { Accounts, placeOf } from './accounts.ts';
import { Chats } from './chats.ts';
import { ChatInbox } from './inbox.ts';
import { Outbox } from './outbox.ts';
import type { HostParts } from './parts.ts';
import { replying } from './replies.ts';
import type { Switchboard } from './switchboard.ts';

/** Far longer than any service redelivers. */
const REMEMBER_MS = 30 * DAY;

interface Dependencies extends Records {
  secrets: Secrets;
  redactor: Redactor;
  network: Network;
  clock: Clock;
  paths: Paths;
}

/** Chat services. What is stored is always at hand, and what connects loads once a channel is set up. */
export class Channels {
  readonly chats: Chats;
  readonly outbox: Outbox;
  readonly accounts: Accounts;
  readonly received: ChatInbox;
  readonly onEnding: EndingListener;
  readonly #with: Dependencies;
  readonly #inTurn = takingTurns();
  #host: HostParts | undefined;
  #switchboard: Switchboard | undefined;

  constructor(dependencies: Dependencies) {
    this.#with = dependencies;
    this.chats = new Chats(dependencies.journal, dependencies.clock);
    this.received = new ChatInbox(dependencies);
    this.outbox = new Outbox({ ...dependencies, chats: this.chats });
    this.accounts = new Accounts({ ...dependencies, chats: this.chats, outbox: this.outbox });
    this.onEnding = replying({ ...dependencies, chats: this.chats, outbox: this.outbox, received: this.received });
    dependencies.references.addReferrer(this.chats);
  }

  /** Does not wait for any connection. Call it before any run resumes. */
  async start(host: HostParts): Promise<void> {
    this.#host = host;
    const accounts = this.accounts.all();
    if (accounts.length > 0) await this.outbox.recover();
    for (const { name } of accounts) await this.restart(name);
  }

  /** Connects or disconnects, as the account now says. */
  restart(name: ChannelName): Promise<void> {
    return this.#inTurn(async () => {
      const host = this.#host;
      if (!host) return;
      const { Switchboard } = await import('./switchboard.ts');
      const { accounts, chats, outbox, received } = this;
      const complain = (error: unknown) => host.log.error('A channel did not restart', { problem: toProblem(error) });
      const restart = (which: ChannelName) => this.restart(which).catch(complain);
      this.#switchboard ??= new Switchboard({ ...host, accounts, chats, outbox, received }, restart);
      await this.#switchboard.restart(name);
    });
  }

  stateOf(name: ChannelName): ChannelState {
    const account = this.accounts.find(name);
    return {
      name,
      ...(this.#switchboard?.statusOf(name) ?? { state: 'off', problem: null, retryAt: null }),
      account: account ? { appId: account.appId, server: account.server, bot: account.bot, on: account.on } : null,
      secretSource: this.#with.secrets.sourceOf(placeOf(account ?? { name, server: CHANNELS[name].server })),
      owner: this.chats.mains().find(({ channel }) => channel === name)?.name ?? null,
      pairing: account?.pairing ?? null,
    };
  }

  async expire(): Promise<void> {
    for (const box of [this.received, this.outbox]) box.expire(this.#with.clock.now() - REMEMBER_MS);
  }

  close(): Promise<void> {
    this.#host = undefined;
    return this.#inTurn(async () => this.#switchboard?.close());
  }
}
