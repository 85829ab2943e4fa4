import { YabbyError } from '../../contract/errors.ts';
import type { Services } from './services.ts';

interface Wanted {
  sessionKey: string;
  title: string;
  agent?: string;
  model?: string;
  folders: string[];
}

/** Finds or starts the conversation with this key, sets it up as asked, and returns its id. Call it in a commit. */
export function openConversation({ conversations, grants }: Services, wanted: Wanted): number {
  const { sessionKey, title, agent, model } = wanted;
  const conversation = conversations.find(sessionKey) ?? conversations.create(sessionKey, title, agent ?? 'default');
  if (agent && conversations.agent(agent).id !== conversation.agent) {
    throw new YabbyError('conflict', `The conversation "${sessionKey}" belongs to the agent "${conversation.agent}".`);
  }
  const [folder] = wanted.folders.map((each) => grants.ensureFolder(each, conversation.id));
  conversations.update(conversation.id, { model, folder });
  return conversation.id;
}
