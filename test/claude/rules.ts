const NAME = /^[a-zA-Z0-9_-]{1,128}$/;
const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const BINDING_BETA = 'thinking-binding-controls-2026-08-01';
const SAMPLING = ['temperature', 'top_p', 'top_k'];
const FIELDS = ['model', 'max_tokens', 'messages', 'system', 'tools', 'tool_choice', 'stream', 'thinking']
  .concat(['output_config', 'cache_control', 'metadata', 'stop_sequences', 'context_management', 'service_tier'])
  .concat(SAMPLING);

export class Refusal extends Error {
  constructor(message, status = 400) {
    super(message);
    this.status = status;
  }
}

export function demand(holds, message) {
  if (!holds) throw new Refusal(message);
}

export const blocksOf = (content = []) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);

/** Parses a body as the real service does, which has no way to hold half of a surrogate pair. */
export const parseStrictly = (json) =>
  JSON.parse(json, (_key, value) => {
    demand(typeof value !== 'string' || value.isWellFormed(), 'The request body is not valid JSON: no low surrogate');
    return value;
  });

/** Throws a `Refusal` for a request that the real service refuses. Signatures and size are checked with the prompt. */
export function checkRequest(body, model, betas) {
  for (const field of Object.keys(body)) demand(FIELDS.includes(field), `${field}: Extra inputs are not permitted`);
  demand(Number.isInteger(body.max_tokens) && body.max_tokens >= 0, 'max_tokens: Input should be a valid integer');
  demand(
    body.max_tokens <= model.maxOutput,
    `max_tokens: ${body.max_tokens} > ${model.maxOutput}, which is the maximum allowed number of output tokens`,
  );
  demand(body.messages?.length > 0, 'messages: at least one message is required');
  if (!model.lenient) {
    for (const field of SAMPLING) demand(!(field in body), `${field} is not supported for this model`);
    demand(body.messages.at(-1).role !== 'assistant', 'This model does not support assistant message prefill');
    demand(!['any', 'tool'].includes(body.tool_choice?.type), 'tool_choice: this model cannot be forced to use a tool');
  }
  checkThinking(body, model, betas);
  checkTools(body.tools ?? []);
  checkCalls(body.messages);
  checkBlocks(body, model);
}

function checkThinking({ thinking, max_tokens: limit, output_config: output }, model, betas) {
  demand(!output?.effort || model.thinking.includes('adaptive'), 'This model does not support the effort parameter');
  if (!thinking) return;
  demand(model.thinking.includes(thinking.type), `"thinking.type.${thinking.type}" is not supported for this model`);
  demand(!thinking.block_binding || betas.includes(BINDING_BETA), 'block_binding: Extra inputs are not permitted');
  if (thinking.type !== 'enabled') return;
  demand(thinking.budget_tokens >= 1024, 'thinking.budget_tokens: Input should be greater than or equal to 1024');
  demand(thinking.budget_tokens < limit, '`max_tokens` must be greater than `thinking.budget_tokens`');
}

function checkTools(tools) {
  demand(new Set(tools.map((tool) => tool.name)).size === tools.length, 'tools: Tool names must be unique');
  for (const [index, { name, input_schema: schema }] of tools.entries()) {
    demand(NAME.test(name ?? ''), `tools.${index}.name: String should match pattern ${NAME.source}`);
    demand(
      !(schema?.oneOf || schema?.anyOf || schema?.allOf),
      `tools.${index}.input_schema: does not support oneOf, allOf, or anyOf at the top level`,
    );
    demand(schema?.type === 'object', `tools.${index}.input_schema.type: Input should be 'object'`);
  }
}

function checkCalls(messages) {
  const seen = new Set();
  const unanswered = new Set();
  const demandAnswers = (at) =>
    demand(!unanswered.size, `${at}: tool_use ids were found without tool_result blocks first: ${[...unanswered]}`);
  for (const [index, { role, content }] of messages.entries()) {
    const at = `messages.${index}`;
    const blocks = blocksOf(content);
    demand(role === 'user' || role === 'assistant' || (role === 'system' && index > 0), `${at}.role: unexpected`);
    demand(blocks.length > 0, `${at}: all messages must have non-empty content`);
    for (const block of blocks) {
      if (block.type !== 'tool_result') demandAnswers(at);
      else demand(role === 'user' && unanswered.delete(block.tool_use_id), `${at}: unexpected tool_use_id in a result`);
    }
    demandAnswers(at);
    for (const { id, name, input } of blocks.filter((block) => block.type === 'tool_use')) {
      demand(role === 'assistant', `${at}: tool_use blocks can only be in assistant messages`);
      demand(NAME.test(id ?? '') && NAME.test(name ?? ''), `${at}: a tool_use id and name should match ${NAME.source}`);
      demand(input?.constructor === Object, `${at}: tool_use.input: Input should be a valid dictionary`);
      demand(!seen.has(id), `${at}: tool_use ids must be unique`);
      seen.add(id);
      unanswered.add(id);
    }
    const last = blocks.at(-1).type;
    demand(!last.endsWith('thinking'), `${at}: The final block in an assistant message cannot be thinking`);
  }
  demandAnswers(`messages.${messages.length - 1}`);
}

function checkBlocks(body, model) {
  const blocks = [body.system, ...body.messages.map((message) => message.content)]
    .flatMap((content) => blocksOf(content))
    .flatMap((block) => [block, ...(block.type === 'tool_result' ? blocksOf(block.content) : [])]);
  for (const block of blocks) {
    if (block.type === 'text') demand(block.text?.trim(), 'text content blocks must contain non-whitespace text');
    if (block.is_error) demand(block.content?.length, 'tool_result: content cannot be empty if is_error is true');
    if (block.is_error) demand(!block.status, 'tool_result: status is not allowed together with is_error');
    if (block.type.endsWith('thinking')) demand(!block.cache_control, 'thinking blocks cannot carry cache_control');
  }
  const images = blocks.filter((block) => block.type === 'image');
  demand(images.length <= (model.lenient ? 100 : 600), `too many images: ${images.length}`);
  for (const { source } of images) {
    demand(IMAGE_TYPES.includes(source.media_type) && source.data, 'image.source: not a supported image');
  }
  const marks = [body, ...(body.tools ?? []), ...blocks].filter((part) => part.cache_control).length;
  demand(marks <= 4, `A maximum of 4 blocks with cache_control may be provided. Found ${marks}`);
}
