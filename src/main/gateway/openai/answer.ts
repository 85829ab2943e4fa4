import type { ServerResponse } from 'node:http';
import type { Usage } from '../../../contract/conversation.ts';
import type { Result } from '../../../contract/methods.ts';
import { describeFailure, sendFailure, sendJson } from '../http.ts';
import type { CompletionRequest } from './request.ts';

type EndedRun = Result<'runs.get'>;

const KEEP_ALIVE_MS = 5000;

/** How a run is told to an OpenAI client. */
export interface Answer {
  onText?(text: string): void;
  finish(run: EndedRun): void;
  fail(error: unknown): void;
}

export function answerFor(request: CompletionRequest, id: string, response: ServerResponse): Answer {
  const head = { id: `chatcmpl-${id}`, created: Math.floor(Date.now() / 1000), model: request.model };
  if (request.stream) return streamed(head, request.stream_options?.include_usage === true, response);
  return {
    finish(run) {
      const message = { role: 'assistant', content: run.reply, refusal: null };
      const choices = [{ index: 0, message, logprobs: null, finish_reason: finishReason(run) }];
      sendJson(response, 200, {
        ...head,
        object: 'chat.completion',
        choices,
        usage: usageOf(run.usage),
        ...record(run),
      });
    },
    fail: (error) => sendFailure(response, error),
  };
}

/** The headers wait for the first text or keep-alive, so that an early failure still gets its own status. */
function streamed(head: object, includeUsage: boolean, response: ServerResponse): Answer {
  const send = (data: unknown) => response.write(`data: ${JSON.stringify(data)}\n\n`);
  const chunk = (fields: object) =>
    send({ ...head, object: 'chat.completion.chunk', ...(includeUsage && { usage: null }), ...fields });
  const choice = (delta: object, finish_reason: string | null = null) => ({
    choices: [{ index: 0, delta, logprobs: null, finish_reason }],
  });

  function begin() {
    if (response.headersSent) return;
    response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8', 'x-accel-buffering': 'no' });
    chunk(choice({ role: 'assistant', content: '' }));
  }

  const keepAlive = setInterval(() => {
    begin();
    response.write(': working\n\n');
  }, KEEP_ALIVE_MS);

  function end() {
    clearInterval(keepAlive);
    response.end('data: [DONE]\n\n');
  }

  return {
    onText(content) {
      begin();
      chunk(choice({ content }));
    },
    finish(run) {
      begin();
      chunk({ ...choice({}, finishReason(run)), ...record(run) });
      if (includeUsage) chunk({ choices: [], usage: usageOf(run.usage) });
      end();
    },
    fail(error) {
      clearInterval(keepAlive);
      if (!response.headersSent) return sendFailure(response, error);
      send(describeFailure(error).body);
      end();
    },
  };
}

const finishReason = (run: EndedRun) => (run.state === 'completed' ? 'stop' : 'length');

/** What OpenAI's format has no place for. */
const record = ({ id, sessionKey, state, problem, changes, usage }: EndedRun) => ({
  yabby: { runId: id, sessionKey, state, problem, changes, cost: usage.cost },
});

function usageOf({ inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens }: Usage) {
  const prompt = inputTokens + cacheReadTokens + cacheWriteTokens;
  return {
    prompt_tokens: prompt,
    completion_tokens: outputTokens,
    total_tokens: prompt + outputTokens,
    prompt_tokens_details: { cached_tokens: cacheReadTokens },
  };
}
