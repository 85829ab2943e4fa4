export { messagesOf } from './formatting.ts';
