import { YabbyError } from '../../contract/errors.ts';
import type { Services } from './services.ts';

interface Wanted {
  sessionKey: string;
  title: string;
  agent?: string;
  private?: boolean;
  model?: string;
  folders: string[];
}

/** Finds or starts the conversation with this key, sets it up as asked, and returns its id. Call it in a commit. */
export function openConversation({ agents, conversations, grants }: Services, wanted: Wanted): number {
  const { sessionKey, title, model } = wanted;
  const { id: agent } = agents.get(wanted.agent ?? 'default');
  const conversation =
    conversations.find(sessionKey) ??
    conversations.create({ key: sessionKey, title, agent, private: wanted.private ?? false });
  if (wanted.private && !conversation.private) {
    throw new YabbyError(
      'conflict',
      `The conversation "${sessionKey}" did not start as a private one. Start a new one.`,
    );
  }
  if (wanted.agent && agent !== conversation.agent) {
    throw new YabbyError('conflict', `The conversation "${sessionKey}" belongs to the agent "${conversation.agent}".`);
  }
  const [folder] = wanted.folders.map((each) => grants.ensureFolder(each, conversation.id));
  conversations.update(conversation.id, { model, folder });
  return conversation.id;
}
