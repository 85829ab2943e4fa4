import type { ChatResponse } from 'ollama/browser';
import type { AssistantBlock } from '../../journal/history.ts';
import { newCallId } from '../calls.ts';
import type { ModelReply, ModelRequest, StreamSink } from '../provider.ts';
import { readArguments, type WrittenCall, WrittenCalls } from './written-calls.ts';

export async function readReply(
  chunks: AsyncIterable<ChatResponse>,
  request: ModelRequest,
  sink: StreamSink,
): Promise<ModelReply> {
  const written = new WrittenCalls(request.model.tools ? request.tools.map((tool) => tool.name) : []);
  const made: WrittenCall[] = [];
  const tokens = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };
  let text = '';
  let reasoning = '';
  let cutShort = false;
  const say = (fragment: string) => {
    text += fragment;
    if (fragment) sink.text(fragment);
  };

  try {
    for await (const { message, done_reason: reason, prompt_eval_count: input, eval_count: output } of chunks) {
      // Counts come only in the last chunk. Until then, each chunk is about one token.
      tokens.inputTokens = input ?? 0;
      tokens.outputTokens = output ?? tokens.outputTokens + 1;
      cutShort = reason === 'length';
      reasoning += message.thinking ?? '';
      if (message.thinking) sink.reasoning(message.thinking);
      say(written.push(message.content ?? ''));
      for (const { function: call } of message.tool_calls ?? []) {
        sink.callStarted(call.name);
        made.push({ name: call.name, input: readArguments(call.arguments) });
      }
    }
  } finally {
    sink.tokens(tokens);
  }

  const held = written.finish(cutShort);
  say(held.text);
  // A model that made real calls and wrote them out as well must not have them run twice.
  const calls = cutShort ? [] : made.concat(made.length > 0 ? [] : held.calls);
  const blocks: AssistantBlock[] = [];
  if (reasoning) blocks.push({ type: 'reasoning', text: reasoning });
  if (text.trim()) blocks.push({ type: 'text', text });
  // Servers repeat ids or leave them out, and read nothing into them.
  for (const call of calls) blocks.push({ type: 'call', id: newCallId(), ...call });
  const finished = calls.length > 0 ? 'calls' : 'end';
  return {
    // Reasoning goes back as plain text, so all that needs keeping is which model wrote it.
    message: { role: 'assistant', blocks, raw: reasoning ? { model: request.model.id, blocks: [] } : undefined },
    stop: cutShort ? 'length' : finished,
    tokens,
  };
}
