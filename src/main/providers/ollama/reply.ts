import type { ChatResponse } from 'ollama/browser';
import { MOST_BYTES_PER_TOKEN } from '../calls.ts';
import { PlainReply } from '../plain-reply.ts';
import type { ModelReply, ModelRequest, StreamSink } from '../provider.ts';
import { readArguments, type WrittenCall } from '../written-calls.ts';

export async function readReply(
  chunks: AsyncIterable<ChatResponse>,
  request: ModelRequest,
  sink: StreamSink,
): Promise<ModelReply> {
  const reply = new PlainReply(request, sink);
  const made: WrittenCall[] = [];
  const tokens = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };
  let cutShort = false;
  let written = 0;
  try {
    for await (const { message, done_reason: reason, prompt_eval_count: input, eval_count: output } of chunks) {
      // Counts come only in the last chunk. Until then, each chunk is about one token.
      tokens.inputTokens = input ?? 0;
      tokens.outputTokens = output ?? tokens.outputTokens + 1;
      cutShort = reason === 'length';
      reply.think(message.thinking ?? '');
      reply.say(message.content ?? '');
      for (const { function: call } of message.tool_calls ?? []) {
        sink.callStarted(call.name);
        made.push({ name: call.name, input: readArguments(call.arguments) });
      }
      written += (message.thinking ?? '').length + (message.content ?? '').length;
      cutShort ||= written > request.maxOutputTokens * MOST_BYTES_PER_TOKEN;
      if (cutShort) break;
    }
  } finally {
    sink.tokens(tokens);
  }
  return { ...reply.finish(made, cutShort), tokens };
}
