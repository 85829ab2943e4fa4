import type { AssistantMessage, CallBlock, HistoryMessage, ImageBlock, ResultBlock } from '../journal/history.ts';
import type { Picture } from './images.ts';
import type { ModelFacts, ModelRequest } from './provider.ts';

/** The chat form that Ollama and OpenAI share. Each spells it in its own way. */
export type PlainMessage =
  | { role: 'user'; parts: Picture[] }
  | { role: 'tool'; parts: Picture[]; callId: string; tool: string }
  | PlainAssistant;

export interface PlainAssistant {
  role: 'assistant';
  content: string;
  calls: CallBlock[];
  /** Set only for the model that wrote it, with what its provider kept beside it. */
  reasoning?: { text: string; kept: unknown[] };
}

export function plainMessages({ history, model }: ModelRequest, picture: (block: ImageBlock) => Picture) {
  return history.flatMap((message: HistoryMessage): PlainMessage[] => {
    if (message.role === 'assistant') return writeAssistant(message, model);
    if (message.role === 'tool') {
      return message.blocks.map((result) => writeResult(result, model, result.images.map(picture)));
    }
    const parts = message.blocks.map((block) => (block.type === 'image' ? picture(block) : { note: block.text }));
    return [{ role: 'user', parts }];
  });
}

export function functionTools({ model, tools }: ModelRequest) {
  if (!model.tools || tools.length === 0) return undefined;
  return tools.map(({ name, description, inputSchema }) => ({
    type: 'function',
    function: { name, description, parameters: inputSchema },
  }));
}

export const textIn = (parts: Picture[]) => parts.flatMap((part) => ('note' in part ? part.note : [])).join('\n\n');

export const picturesIn = (parts: Picture[]) => parts.filter((part) => 'base64' in part);

/** A model without tools has no place for calls in its template, so it reads of them in plain words. */
function writeAssistant({ blocks, raw }: AssistantMessage, model: ModelFacts): PlainAssistant[] {
  const texts = (type: 'text' | 'reasoning') => blocks.flatMap((block) => (block.type === type ? block.text : []));
  const calls = blocks.filter((block) => block.type === 'call');
  const told = model.tools ? [] : calls.map(({ name, input }) => `(I used ${name} with ${JSON.stringify(input)}.)`);
  const content = [...texts('text'), ...told].join('\n\n');
  if (!content && calls.length === 0) return [];
  const reasoning = raw?.model === model.id ? { text: texts('reasoning').join(''), kept: raw.blocks } : undefined;
  return [{ role: 'assistant', content, calls: model.tools ? calls : [], reasoning }];
}

function writeResult(
  { callId, tool, text, failed }: ResultBlock,
  model: ModelFacts,
  pictures: Picture[],
): PlainMessage {
  const parts = [{ note: failed ? `Failed: ${text}` : text }, ...pictures];
  if (model.tools) return { role: 'tool', tool, callId, parts };
  return { role: 'user', parts: [{ note: `(The output of ${tool}, not written by the user:)` }, ...parts] };
}
