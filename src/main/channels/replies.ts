import type { RunEnding, RunRecord } from '../journal/runs.ts';
import type { Chats, StoredChat } from './chats.ts';
import type { ChatInbox } from './inbox.ts';
import type { Outbox } from './outbox.ts';

interface Parts {
  chats: Chats;
  received: ChatInbox;
  outbox: Outbox;
}

interface Answer {
  key: string;
  replyTo: string;
  text?: string;
  /** What went wrong, in Yabby's own words. */
  problem?: string;
}

/** Text that Markdown leaves as it is. */
export const literally = (text: string) => text.replace(/[\\`*_~[\]<>&#|]/g, '\\$&');

/** A problem can name files, models and money, so a group hears only that there was one, and the owner hears which. */
export function answer({ chats, outbox }: Parts, chat: StoredChat, { key, replyTo, text, problem }: Answer): void {
  const told = chat.main ? literally(problem ?? '') : 'That did not work out. The owner has been told why.';
  const lines = [text, problem && `⚠️ ${told}`].filter(Boolean);
  outbox.add({ key, chat: chat.id, replyTo, text: lines.join('\n\n') });
  const main = problem && !chat.main && chats.mains().find(({ channel }) => channel === chat.channel);
  if (main) outbox.add({ key: `${key}:why`, chat: main.id, text: literally(`⚠️ In “${chat.name}”: ${problem}`) });
}

/** Call it in the commit that ends a run. It does nothing unless a message from a chat was part of the run. */
export function postReply(parts: Parts, { runId }: RunRecord, { state, problem }: RunEnding, reply: string): void {
  const asked = parts.received.behind(runId);
  if (!asked) return;
  const ending = state === 'stopped' ? 'Stopped.' : reply.trim() || problem ? '' : 'Done.';
  answer(parts, parts.chats.require(asked.chat), {
    key: `reply:${runId}`,
    replyTo: asked.messageId,
    text: [reply, ending].filter(Boolean).join('\n\n'),
    problem: problem?.message,
  });
}
