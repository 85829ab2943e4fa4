import { toProblem } from '../../contract/errors.ts';
import { plural } from '../../contract/plural.ts';
import type { StoredChat } from './chats.ts';
import type { Received } from './inbox.ts';
import type { Parts } from './parts.ts';
import { answer, literally } from './replies.ts';

export const COMMANDS = {
  stop: 'Stop what I am doing',
  new: 'Start a new conversation',
  undo: 'Undo my latest file changes',
  redo: 'Make them again',
  help: 'List the commands',
};

type Command = keyof typeof COMMANDS;

export const HELP = Object.entries(COMMANDS)
  .map(([name, does]) => `/${name}: ${does}`)
  .join('\n');

/** A command is a whole message, typed by its sender. "/new ideas for a name" is a request. */
export function commandIn({ text, forwarded }: Pick<Received, 'text' | 'forwarded'>): Command | undefined {
  if (forwarded) return undefined;
  // Telegram sends this when the chat is opened, with the code of any pairing link.
  if (/^\/start(?: [\w-]+)?$/.test(text.trim())) return 'help';
  const name = /^\/([a-z]+)$/.exec(text.trim().toLowerCase())?.[1];
  return name && Object.hasOwn(COMMANDS, name) ? (name as Command) : undefined;
}

async function stop({ conversations, queue, received, runs }: Parts, chat: StoredChat) {
  const conversation = conversations.find(chat.id);
  const run = conversation && runs.activeIn(conversation.id);
  if (!run) return 'Stopped. Nothing is running.';
  await queue.stop(run.conversationId);
  // Such a run's own reply says so.
  return received.behind(run.runId) ? undefined : 'Stopped.';
}

/** Ends a chat's conversation, which stays in the history. */
export async function startAnew({ conversations, queue }: Parts, chat: StoredChat): Promise<void> {
  for (let present = conversations.find(chat.id); present; present = conversations.find(chat.id)) {
    if (!(await queue.stop(present.id))) conversations.archive(present);
  }
}

async function reverse({ broker }: Parts, chat: StoredChat, direction: 'undo' | 'redo') {
  try {
    const { summary, conflicts, failures } = await broker.reverse(direction, { sessionKey: chat.id });
    const left = [...conflicts, ...failures];
    const named = chat.main ? left.slice(0, 20).map(({ path, reason }) => `${path}: ${reason}`) : [];
    const more = left.length > named.length ? [`See ${plural(left.length, 'item')} under Changes in Yabby.`] : [];
    return literally([summary, ...named, ...more].join('\n'));
  } catch (error) {
    if (toProblem(error).code === 'not_found') return `There is nothing to ${direction} in this conversation.`;
    throw error;
  }
}

async function perform(parts: Parts, chat: StoredChat, message: Received, command: Command) {
  if (command === 'help') return HELP;
  if (command === 'stop') return stop(parts, chat);
  if (!message.byOwner) return `Only the owner can use /${command}.`;
  parts.received.begin(message);
  if (command !== 'new') return reverse(parts, chat, command);
  await startAnew(parts, chat);
  return 'This is a new conversation.';
}

export async function obey(parts: Parts, chat: StoredChat, message: Received, command: Command): Promise<void> {
  const said = await perform(parts, chat, message, command).then(
    (text) => (text ? { text } : undefined),
    (error) => ({ problem: toProblem(error).message }),
  );
  parts.journal.commit(() => {
    parts.received.settle([message]);
    if (said) answer(parts, chat, { key: `answer:${message.position}`, replyTo: message.id, ...said });
  });
}
