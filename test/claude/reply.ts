import { randomUUID } from 'node:crypto';
import { countTokens, sign } from './prompt.ts';

const newId = (kind) => `${kind}_${randomUUID().replaceAll('-', '')}`;

/** The whole message that a scripted turn stands for. */
export function buildMessage(turn, { model, digest, usage, dropped }) {
  const { thinking, redacted, text, calls = [] } = turn;
  const content = [
    thinking !== undefined && { type: 'thinking', thinking, signature: sign(model, digest, thinking) },
    redacted && { type: 'redacted_thinking', data: sign(model, digest, '') },
    text !== undefined && { type: 'text', text },
    ...calls.map(({ id = newId('toolu'), name, input = {} }) => ({ type: 'tool_use', id, name, input })),
  ].filter(Boolean);
  const written = (thinking ?? '') + (text ?? '') + calls.map((call) => JSON.stringify(call)).join('');
  return {
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    model: model.id,
    content,
    stop_reason: turn.stop ?? (calls.length > 0 ? 'tool_use' : 'end_turn'),
    stop_sequence: null,
    usage: { ...usage, output_tokens: countTokens(written) + 1, ...turn.usage },
    ...(dropped.length > 0 && { input_transformations: dropped }),
  };
}

/** The same message as it goes over the wire. At `max_tokens`, the last call's arguments stop halfway. */
export function* streamEvents({ content, stop_reason, usage, ...rest }) {
  yield {
    type: 'message_start',
    message: { ...rest, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
  };
  yield { type: 'ping' };
  for (const [index, block] of content.entries()) {
    const [empty, deltas] = splitBlock(block, stop_reason === 'max_tokens' && index === content.length - 1);
    yield { type: 'content_block_start', index, content_block: { ...block, ...empty } };
    for (const delta of deltas) yield { type: 'content_block_delta', index, delta };
    yield { type: 'content_block_stop', index };
  }
  yield { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage };
  yield { type: 'message_stop' };
}

function splitBlock(block, cutShort) {
  if (block.type === 'text') return [{ text: '' }, words(block.text).map((text) => ({ type: 'text_delta', text }))];
  if (block.type === 'thinking') {
    const deltas = words(block.thinking).map((thinking) => ({ type: 'thinking_delta', thinking }));
    return [{ thinking: '', signature: '' }, [...deltas, { type: 'signature_delta', signature: block.signature }]];
  }
  if (block.type !== 'tool_use') return [{}, []];
  const json = JSON.stringify(block.input);
  const pieces = json.slice(0, cutShort ? json.length / 2 : json.length).match(/.{1,64}/gsu) ?? [];
  return [{ input: {} }, ['', ...pieces].map((piece) => ({ type: 'input_json_delta', partial_json: piece }))];
}

const words = (text) => text.match(/\s*\S{1,200}|\s+/gu) ?? [];
