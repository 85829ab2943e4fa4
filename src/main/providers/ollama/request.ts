import type { ChatRequest, Message, Tool } from 'ollama/browser';
import type { Settings } from '../../../contract/settings.ts';
import type { AssistantMessage, HistoryMessage, ImageBlock, ResultBlock } from '../../journal/history.ts';
import { asArguments } from '../calls.ts';
import { choosePictures, type Picture } from '../images.ts';
import type { ModelFacts, ModelRequest } from '../provider.ts';

/** The server reads more fields than the SDK's types know. */
type Chat = ChatRequest & { stream: true; truncate: boolean; shift: boolean };
type ChatMessage = Message & { tool_call_id?: string };

export function writeChat(request: ModelRequest, effort: Settings['effort']): Chat {
  const { model } = request;
  const picture = choosePictures(request);
  const tools = request.tools.map(
    ({ name, description, inputSchema }): Tool => ({
      type: 'function',
      function: { name, description, parameters: inputSchema },
    }),
  );
  return {
    model: model.id.slice('ollama/'.length),
    stream: true,
    // By default Ollama makes a long prompt fit by dropping parts of it, and says nothing.
    truncate: false,
    shift: false,
    // The window is the same in every request, because a change reloads the model.
    options: { num_ctx: model.window, num_predict: request.maxOutputTokens },
    think: model.thinking ? effort !== 'low' : undefined,
    tools: model.tools && tools.length > 0 ? tools : undefined,
    messages: [
      { role: 'system', content: request.system },
      ...request.history.flatMap((message) => writeMessage(message, model, picture)),
    ],
  };
}

function writeMessage(message: HistoryMessage, model: ModelFacts, picture: (block: ImageBlock) => Picture) {
  if (message.role === 'assistant') return writeAssistant(message, model);
  if (message.role === 'tool') {
    return message.blocks.map((result) => writeResult(result, model, result.images.map(picture)));
  }
  const parts = message.blocks.map((block) => (block.type === 'image' ? picture(block) : { note: block.text }));
  return [{ role: 'user', ...combine(parts) }];
}

/** A model without tools has no place for calls in its template, so it reads of them in plain words. */
function writeAssistant({ blocks, raw }: AssistantMessage, model: ModelFacts): ChatMessage[] {
  const texts = (type: 'text' | 'reasoning') => blocks.flatMap((block) => (block.type === type ? block.text : []));
  const calls = blocks.filter((block) => block.type === 'call');
  const told = model.tools ? [] : calls.map(({ name, input }) => `(I used ${name} with ${JSON.stringify(input)}.)`);
  const content = [...texts('text'), ...told].join('\n\n');
  if (!content && calls.length === 0) return [];
  const made = calls.map(({ id, name, input }) => ({ id, function: { name, arguments: asArguments(input) } }));
  return [
    {
      role: 'assistant',
      content,
      thinking: raw?.model === model.id ? texts('reasoning').join('') : undefined,
      tool_calls: model.tools && made.length > 0 ? made : undefined,
    },
  ];
}

function writeResult({ callId, tool, text, failed }: ResultBlock, model: ModelFacts, pictures: Picture[]): ChatMessage {
  const body = [{ note: failed ? `Failed: ${text}` : text }, ...pictures];
  if (model.tools) return { role: 'tool', tool_name: tool, tool_call_id: callId, ...combine(body) };
  return { role: 'user', ...combine([{ note: `(The output of ${tool}, not written by the user:)` }, ...body]) };
}

function combine(parts: Picture[]) {
  const images = parts.flatMap((part) => ('base64' in part ? part.base64 : []));
  const content = parts.flatMap((part) => ('note' in part ? part.note : [])).join('\n\n');
  return { content, images: images.length > 0 ? images : undefined };
}
