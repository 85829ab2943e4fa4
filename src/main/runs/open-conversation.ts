import { YabbyError } from '../../contract/errors.ts';
import type { Standing } from '../journal/conversations.ts';
import type { Records } from '../journal/records.ts';
import type { Grants } from '../permissions/grants.ts';

/** The standing counts only when the conversation is new. */
export interface Wanted extends Partial<Standing> {
  sessionKey: string;
  title: string;
  agent?: string;
  private?: boolean;
  model?: string;
  folders?: string[];
}

/** Finds or starts the conversation with this key, sets it up as asked, and returns its id. Call it in a commit. */
export function openConversation(parts: Records & { grants: Grants }, wanted: Wanted): number {
  const { agents, conversations, grants } = parts;
  const { sessionKey, title, model, folders = [] } = wanted;
  const { id: agent } = agents.get(wanted.agent ?? 'default');
  const conversation =
    conversations.find(sessionKey) ??
    conversations.create({ ...wanted, key: sessionKey, title, agent, private: wanted.private ?? false });
  if (wanted.private && !conversation.private) {
    throw new YabbyError(
      'conflict',
      `The conversation "${sessionKey}" did not start as a private one. Start a new one.`,
    );
  }
  if (wanted.agent && agent !== conversation.agent) {
    throw new YabbyError('conflict', `The conversation "${sessionKey}" belongs to the agent "${conversation.agent}".`);
  }
  const [folder] = folders.map((each) => grants.ensureFolder(each, conversation.id));
  conversations.update(conversation.id, { model, folder });
  return conversation.id;
}
