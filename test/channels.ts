import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { BOT_TOKEN, OWNER, startTelegram } from './telegram-server.ts';
import { until } from './until.ts';
import { startYabby } from './yabby.ts';

/** The real time, but each wait is over 25 times sooner. `sleeps` holds what was asked of it. */
export function hastyClock() {
  const clock = {
    sleeps: [],
    ahead: 0,
    now: () => Date.now() + clock.ahead,
    sleep(milliseconds, signal) {
      clock.sleeps.push(milliseconds);
      return setTimeout(milliseconds / 25, undefined, { signal });
    },
  };
  return clock;
}

export const stateOf = async (client, name = 'telegram') =>
  (await client.call('channels.list')).find((channel) => channel.name === name);

export const untilState = (client, wanted, name) =>
  until(async () => {
    const channel = await stateOf(client, name);
    return channel.state === wanted && channel;
  });

/** Sets Telegram up through any client, as its owner would. */
export async function pairTelegram(client, telegram, server = telegram.url) {
  await client.call('settings.update', { secretStore: 'file' });
  await client.call('channels.save', { name: 'telegram', secret: BOT_TOKEN, server });
  const { code } = await client.call('channels.pair', { name: 'telegram' });
  telegram.say(`/start ${code}`);
  await until(async () => telegram.sent.length > 0 && (await client.call('channels.deliveries')).length === 0);
  telegram.sent.length = 0;
}

export const nextCard = (telegram, label) =>
  until(() => telegram.sent.find(({ buttons }) => buttons?.some(({ text }) => text === label)));

export async function admit(telegram, group) {
  telegram.setMembership(group, 'member');
  const card = await nextCard(telegram, 'Admit');
  await telegram.press(card, 'Admit');
  await until(() => card.buttons.length === 0);
  telegram.sent.splice(telegram.sent.indexOf(card), 1);
}

/** Yabby with a Telegram bot, which `OWNER` has paired unless `paired` is false. */
export async function startWithTelegram(t, { paired = true, ...options } = {}) {
  const clock = hastyClock();
  const yabby = await startYabby(t, { clock, ...options });
  const telegram = await startTelegram(t);
  if (paired) await pairTelegram(yabby, telegram);
  const idle = async () => {
    const isBusy = (await yabby.call('sessions.list')).some(({ activity }) => activity === 'working');
    const isSending = (await yabby.call('channels.deliveries')).some(({ state }) => /waiting|sending/.test(state));
    return !isBusy && !isSending && telegram.unconfirmed.length === 0;
  };
  return {
    ...{ yabby, telegram, clock, claude: yabby.claude },
    /** Everything in the newest request to the model. */
    prompt: () => yabby.claude.rawRequests.at(-1),
    /** Waits until all that was said has been read, and all that came of it has been sent. */
    settled: () => until(idle),
    /** Says something, and returns all that the bot then writes in that chat. */
    async ask(text, options = {}) {
      const chat = options.chat ?? OWNER;
      const before = telegram.textsTo(chat).length;
      telegram.say(text, options);
      await until(async () => telegram.textsTo(chat).length > before && (await idle()));
      assert.deepEqual(yabby.claude.refused, []);
      return telegram.textsTo(chat).slice(before).join('\n---\n');
    },
  };
}
