import { hash } from 'node:crypto';
import { blocksOf, demand } from './rules.ts';

const IMAGE_TOKENS = 1500;
const MINIMUM_CACHED = 1024;
const LOOK_BACK = 20;

export const countTokens = (text) => Math.ceil(text.length / 4);
export const sign = (model, prefix, thinking) => `${model.id}:${prefix}:${hash('sha1', thinking)}`;

/**
 * Reads a request as a chain of blocks. Each link has a digest of all that came before it, which is what thinking
 * signatures and the cache are bound to.
 */
export function readPrompt(body, model) {
  const links = [{ digest: '', tokens: 0 }];
  const dropped = [];
  const add = (role, { cache_control: marked, ...block }) => {
    const { digest, tokens } = links.at(-1);
    links.push({ digest: hash('sha1', digest + role + JSON.stringify(block)), tokens: tokens + sizeOf(block), marked });
  };
  for (const tool of body.tools ?? []) add('tool', tool);
  for (const block of blocksOf(body.system)) add('system', block);
  for (const [index, { role, content }] of body.messages.entries()) {
    const prefix = links.at(-1).digest;
    for (const [position, block] of blocksOf(content).entries()) {
      const path = `messages.${index}.content.${position}`;
      const reason = block.type.endsWith('thinking') && mismatch(block, path, model, prefix);
      if (reason) dropped.push({ type: 'thinking_dropped', path, reason });
      else add(role, block);
    }
  }
  demand(
    dropped.length === 0 || body.thinking?.block_binding?.prefix_mismatch_behavior === 'drop_block',
    `${dropped[0]?.path}: Invalid signature in thinking block. The block is bound to a different conversation`,
  );
  links.at(-1).marked ??= body.cache_control;
  return { ...links.at(-1), links, dropped };
}

function sizeOf(block) {
  if (block.type === 'image') return IMAGE_TOKENS;
  if (block.type !== 'tool_result') return countTokens(JSON.stringify(block));
  return blocksOf(block.content).reduce((sum, part) => sum + sizeOf(part), 10);
}

function mismatch(block, path, model, prefix) {
  const [writer, signedPrefix, text] = (block.signature ?? block.data ?? '').split(':');
  demand(text === hash('sha1', block.thinking ?? ''), `${path}: Invalid signature in thinking block`);
  if (writer !== model.id) return 'model_binding_mismatch';
  return signedPrefix === prefix ? null : 'prefix_binding_mismatch';
}

/** Bills a prompt. Only a prefix that an earlier request marked, and that lies close behind a mark, is read. */
export function billPrompt(cache, model, { links, tokens }) {
  const key = (link) => `${model.id}:${link.digest}`;
  const marks = links.filter((link) => link.marked && link.tokens >= MINIMUM_CACHED);
  const reach = marks.flatMap((mark) => links.slice(0, links.indexOf(mark) + 1).slice(-LOOK_BACK));
  const read = Math.max(0, ...reach.filter((link) => cache.has(key(link))).map((link) => link.tokens));
  const cached = marks.at(-1)?.tokens ?? 0;
  for (const mark of marks) cache.add(key(mark));
  return { input_tokens: tokens - cached, cache_read_input_tokens: read, cache_creation_input_tokens: cached - read };
}
