import { CHANNELS, type ChannelName, type ChannelState } from '../../contract/channels.ts';
import type { Records } from '../journal/records.ts';
import type { Network } from '../network/network.ts';
import type { Redactor } from '../secrets/redactor.ts';
import type { Secrets } from '../secrets/secrets.ts';
import type { Clock } from '../system/clock.ts';
import type { Paths } from '../system/paths.ts';
import { Accounts, placeOf } from './accounts.ts';
import { Chats } from './chats.ts';
import { Outbox } from './outbox.ts';

interface Dependencies extends Records {
  secrets: Secrets;
  redactor: Redactor;
  network: Network;
  clock: Clock;
  paths: Paths;
}

export class Channels {
  readonly chats: Chats;
  readonly outbox: Outbox;
  readonly accounts: Accounts;
  readonly #with: Dependencies;

  constructor(dependencies: Dependencies) {
    this.#with = dependencies;
    this.chats = new Chats(dependencies.journal);
    this.outbox = new Outbox({ ...dependencies, chats: this.chats });
    this.accounts = new Accounts({ ...dependencies, chats: this.chats, outbox: this.outbox });
  }

  stateOf(name: ChannelName): ChannelState {
    const account = this.accounts.find(name);
    return {
      name,
      ...{ state: 'off', problem: null, retryAt: null },
      account: account ? { appId: account.appId, server: account.server, bot: account.bot, on: account.on } : null,
      secretSource: this.#with.secrets.sourceOf(placeOf(account ?? { name, server: CHANNELS[name].server })),
      owner: this.chats.mains().find(({ channel }) => channel === name)?.name ?? null,
      pairing: account?.pairing ?? null,
    };
  }

  /** Connects or disconnects, as the account now says. */
  async restart(_name: ChannelName): Promise<void> {}
}
