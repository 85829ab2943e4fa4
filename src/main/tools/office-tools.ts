import { audioTranscriber } from './audio/audio-transcriber.ts';
import { confirmedItems, confirmItems } from './items/item-tools.ts';
import type { Items } from './items/items.ts';
import type { Mail } from './mail/account.ts';
import { emailRead, emailSaveAttachment } from './mail/email-read.ts';
import { emailSearch } from './mail/email-search.ts';
import { emailSender } from './mail/email-sender.ts';
import type { Tool } from './tool.ts';
import { translateTool } from './translate/translate.ts';

type Dependencies = Parameters<typeof audioTranscriber>[0] &
  Parameters<typeof translateTool>[0] & { mail: Mail; items: Items };

export const officeTools = (parts: Dependencies): Tool[] => [
  emailSender(parts.mail, parts.redactor),
  emailSearch(parts.mail),
  emailRead(parts.mail),
  emailSaveAttachment(parts.mail, parts.broker),
  audioTranscriber(parts),
  translateTool(parts),
  confirmItems(parts.items),
  confirmedItems(parts.items),
];
