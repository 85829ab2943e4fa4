import type {
  BetaTool,
  BetaContentBlockParam as Block,
  BetaImageBlockParam as ImageParam,
  MessageCreateParamsStreaming,
  BetaTextBlockParam as TextParam,
  BetaThinkingConfigParam as Thinking,
} from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { Settings } from '../../../contract/settings.ts';
import type { AssistantMessage, HistoryMessage, ImageBlock, ResultBlock } from '../../journal/history.ts';
import { asArguments, mendSurrogates, plainToolName } from '../calls.ts';
import type { Picture } from '../images.ts';
import type { ModelRequest } from '../provider.ts';
import type { ClaudeModel } from './catalogue.ts';

export const BINDING_BETA = 'thinking-binding-controls-2026-08-01';

const CACHED = { type: 'ephemeral' } as const;
/** How many blocks back from a mark Claude looks for a cached prefix. */
const LOOK_BACK = 20;
const BUDGETS = { low: 2048, medium: 8192, high: 16_000 };
const SMALLEST_BUDGET = 1024;

interface Turn {
  role: 'user' | 'assistant';
  content: Block[];
}

interface Choices {
  model: ClaudeModel;
  effort: Settings['effort'];
  picture(block: ImageBlock): Picture;
}

/**
 * The request as JSON. The cache mark that moves is the top-level one, and the messages come last, so that each
 * request starts with the one before it.
 */
export function writeRequest(request: ModelRequest, choices: Choices): string {
  const { model, effort } = choices;
  const thinking = thinkingFor(choices, request.maxOutputTokens);
  // Only a request that thinks can ask for stale blocks to be dropped, so no other may carry them.
  const messages = writeTurns(request.history, thinking && request.model.id, choices.picture);
  markAcrossWideTurn(messages);
  const body: MessageCreateParamsStreaming = {
    model: model.name,
    max_tokens: request.maxOutputTokens,
    stream: true,
    thinking,
    output_config: model.effort ? { effort } : undefined,
    cache_control: CACHED,
    tools: request.tools.length > 0 ? request.tools.map(writeTool) : undefined,
    // Marked too, because new conversations share it.
    system: request.system.trim() ? [{ type: 'text', text: request.system, cache_control: CACHED }] : undefined,
    messages,
  };
  return mendSurrogates(JSON.stringify(body));
}

function thinkingFor({ model, effort }: Choices, maxTokens: number): Thinking | undefined {
  const binding = { block_binding: { prefix_mismatch_behavior: 'drop_block' } } as const;
  if (model.thinking === 'adaptive') return { type: 'adaptive', display: 'summarized', ...binding };
  const budget = Math.min(BUDGETS[effort], Math.floor(maxTokens / 2));
  if (model.thinking === 'none' || budget < SMALLEST_BUDGET) return undefined;
  return { type: 'enabled', budget_tokens: budget, ...binding };
}

function writeTool({ name, description, inputSchema }: ModelRequest['tools'][number]): BetaTool {
  return { name, description, input_schema: { type: 'object', ...inputSchema } };
}

/** Neighbours of one role stay apart: Claude joins them itself, and a message that was sent never changes. */
function writeTurns(history: readonly HistoryMessage[], reader: string | undefined, picture: Choices['picture']) {
  const image = (block: ImageBlock): ImageParam | TextParam => {
    const shown = picture(block);
    if ('note' in shown) return { type: 'text', text: shown.note };
    return { type: 'image', source: { type: 'base64', media_type: block.mediaType, data: shown.base64 } };
  };
  const result = (block: ResultBlock): Block => ({
    type: 'tool_result',
    tool_use_id: block.callId,
    content: orElse([...text(block.text), ...block.images.map(image)], '(no output)'),
    is_error: block.failed || undefined,
  });
  const turns = history.map((message): Turn => {
    if (message.role === 'assistant') return { role: 'assistant', content: assistantBlocks(message, reader) };
    if (message.role === 'tool') return { role: 'user', content: message.blocks.map(result) };
    const blocks = message.blocks.flatMap((block) => (block.type === 'image' ? image(block) : text(block.text)));
    return { role: 'user', content: orElse(blocks, '(empty message)') };
  });
  return turns.filter((turn) => turn.content.length > 0);
}

function assistantBlocks({ blocks, raw }: AssistantMessage, reader: string | undefined): Block[] {
  if (raw && raw.model === reader) return raw.blocks as Block[];
  return blocks.flatMap((block): Block[] => {
    if (block.type === 'reasoning') return [];
    if (block.type === 'text') return text(block.text);
    return [{ type: 'tool_use', id: block.id, name: plainToolName(block.name), input: asArguments(block.input) }];
  });
}

const text = (value: string): TextParam[] => (value.trim() ? [{ type: 'text', text: value }] : []);

const orElse = <Item>(blocks: Item[], placeholder: string) => (blocks.length > 0 ? blocks : text(placeholder));

/** After many calls at once, the last request's end is out of the newest mark's reach, and needs one of its own. */
function markAcrossWideTurn(turns: Turn[]) {
  const replied = turns.findLastIndex((turn) => turn.role === 'assistant');
  const asked = turns[replied - 1];
  const added = turns.slice(replied).reduce((sum, turn) => sum + turn.content.length, 0);
  if (asked?.role === 'user' && added >= LOOK_BACK)
    Object.assign(asked.content.at(-1) ?? {}, { cache_control: CACHED });
}
