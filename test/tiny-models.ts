// Scripted models that a real Ollama loads and runs. Each is one llama layer whose attention and feed-forward weights
// are zero, so a token alone decides the next. The template ends every prompt with a cue token, from which a chain of
// whole words follows. A prompt costs one token for each byte, and three for a space.
import { writeGguf } from './gguf.ts';

const END = '</s>';
const CONTROLS = ['<unk>', '<s>', END];
const BYTES = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`);
const LETTERS = [...'▁abcdefghijklmnopqrstuvwxyz":,{}'];
const PAIRS = LETTERS.flatMap((first) => [first, ...LETTERS.map((second) => first + second)]);
const KIND = { word: 1, unknown: 2, control: 3, cue: 4, byte: 6 };

/**
 * `reply` answers the user, and `afterTool` a tool's result. Each is a text, or `{ thinking, text, calls, forever }`
 * with calls as `{ name, input }`. `pairs` makes a token of each two letters, so that a prompt costs about half. The
 * other options are the model's capabilities.
 */
export function tinyModel({
  reply = 'Hello from tiny',
  afterTool = 'Tool result seen',
  pairs = false,
  ...abilities
} = {}) {
  const { tools = true, thinking = false, vision = false, embedding = false, window = 32_768 } = abilities;
  const next = new Map();
  addChain(next, '<|reply|>', reply);
  addChain(next, '<|after-tool|>', afterTool);
  const metadata = {
    'llama.context_length': ['uint', window],
    ...(vision && { 'llama.vision.block_count': ['uint', 1] }),
    ...(embedding && { 'llama.pooling_type': ['uint', 1] }),
  };
  return {
    weights: weightsFor(next, metadata, pairs ? PAIRS : []),
    template: templateFor({ tools, thinking }),
    // Threads spin while they wait for each other, which on a busy machine makes a tiny model very slow.
    parameters: { temperature: 0, repeat_penalty: 1, num_thread: 1 },
  };
}

/** A token has only one successor, so a word that comes again is joined to its neighbour. */
function addChain(next, cue, turn) {
  const { thinking, text = '', calls = [], forever } = typeof turn === 'string' ? { text: turn } : turn;
  const written = [
    thinking ? `<think>${thinking}</think>` : '',
    text,
    ...calls.map(({ name, input }) => `<tool_call>${JSON.stringify({ name, arguments: input })}</tool_call>`),
  ].join('');
  const chain = [cue];
  let pending = '';
  for (const word of written.replaceAll(' ', '▁').split(/(?=[▁<"])/)) {
    pending += word;
    if (next.has(pending) || chain.includes(pending)) continue;
    chain.push(pending);
    pending = '';
  }
  while (pending && (next.has(pending) || chain.includes(pending))) {
    if (chain.length === 1) throw new Error('The two turns of a tiny model must differ');
    pending = chain.pop() + pending;
  }
  if (pending) chain.push(pending);
  for (const [index, token] of chain.entries()) next.set(token, chain[index + 1] ?? (forever ? chain[1] : END));
}

function weightsFor(next, extra, pieces) {
  const scripted = [...next.keys()];
  const tokens = [...CONTROLS, ...BYTES, ...pieces.filter((piece) => !next.has(piece)), ...scripted];
  // Each scripted token has a dimension of its own. All others share the first, which leads to the end.
  const width = Math.ceil((scripted.length + 1) / 64) * 64;
  const input = new Float32Array(tokens.length * width);
  const output = new Float32Array(tokens.length * width);
  for (const [row, token] of tokens.entries()) {
    const dimension = scripted.indexOf(token) + 1;
    input[row * width + dimension] = 1;
    output[tokens.indexOf(next.get(token) ?? END) * width + dimension] = 10;
  }
  const tensor = (name, shape, values) => ({ name: `${name}.weight`, shape, values });
  const norms = ['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'];
  const zeros = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  return writeGguf({ ...architecture(width), ...tokenizer(tokens), ...extra }, [
    tensor('token_embd', [width, tokens.length], input),
    tensor('output', [width, tokens.length], output),
    ...norms.map((name) => tensor(name, [width], new Float32Array(width).fill(1))),
    ...zeros.map((name) => tensor(`blk.0.${name}`, [width, width], new Float32Array(width * width))),
  ]);
}

const architecture = (width) => ({
  'general.architecture': ['text', 'llama'],
  'general.file_type': ['uint', 0],
  'llama.block_count': ['uint', 1],
  'llama.embedding_length': ['uint', width],
  'llama.feed_forward_length': ['uint', width],
  'llama.rope.dimension_count': ['uint', width],
  'llama.attention.head_count': ['uint', 1],
  'llama.attention.head_count_kv': ['uint', 1],
  'llama.attention.layer_norm_rms_epsilon': ['float', 1e-5],
});

const tokenizer = (tokens) => ({
  'llama.vocab_size': ['uint', tokens.length],
  'tokenizer.ggml.model': ['text', 'llama'],
  'tokenizer.ggml.tokens': ['text', tokens],
  'tokenizer.ggml.scores': ['float', tokens.map(() => 0)],
  'tokenizer.ggml.token_type': ['int', tokens.map(kindOf)],
  'tokenizer.ggml.bos_token_id': ['uint', tokens.indexOf('<s>')],
  'tokenizer.ggml.eos_token_id': ['uint', tokens.indexOf(END)],
});

function kindOf(token) {
  if (token === '<unk>') return KIND.unknown;
  if (CONTROLS.includes(token)) return KIND.control;
  if (BYTES.includes(token)) return KIND.byte;
  return token.startsWith('<|') ? KIND.cue : KIND.word;
}

/** Ollama reads from a template whether a model can think and use tools, and which tags it writes them in. */
function templateFor({ tools, thinking }) {
  const call = '{"name":"{{ .Function.Name }}","arguments":{{ .Function.Arguments }}}';
  return [
    tools && '{{ range .Tools }}{{ .Function }}{{ end }}',
    '{{ $last := "" }}{{ range .Messages }}{{ $last = .Role }}[{{ .Role }}]',
    thinking && '{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}',
    '{{ .Content }}',
    tools && `{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls }}${call}{{ end }}</tool_call>{{ end }}`,
    '{{ end }}{{ if eq $last "tool" }}<|after-tool|>{{ else }}<|reply|>{{ end }}',
  ]
    .filter(Boolean)
    .join('');
}
