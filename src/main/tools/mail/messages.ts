import { background } from '../../system/background.ts';
import type * as jobs from './messages.worker.ts';

/** Mails are read on another thread, which can be ended when one takes too long. */
export const messages = background<typeof jobs>('tools/mail/messages', 2);
