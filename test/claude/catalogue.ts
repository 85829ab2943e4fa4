const CURRENT = { window: 1_000_000, maxOutput: 128_000, thinking: ['adaptive'], lenient: false };
const EARLIER = { ...CURRENT, thinking: ['adaptive', 'disabled'] };
const BUDGETED = { window: 200_000, maxOutput: 64_000, thinking: ['enabled', 'disabled'], lenient: true };

/** A `lenient` model still takes sampling parameters, prefill and a forced tool. */
export const MODELS = new Map(
  Object.entries({
    'claude-sonnet-5-6': { ...CURRENT, label: 'Claude Sonnet 5.6' },
    'claude-opus-5-6': { ...CURRENT, label: 'Claude Opus 5.6' },
    'claude-fable-5-2': { ...CURRENT, label: 'Claude Fable 5.2' },
    'claude-haiku-5-5': { ...CURRENT, label: 'Claude Haiku 5.5' },
    'claude-sonnet-5-5': { ...CURRENT, label: 'Claude Sonnet 5.5' },
    'claude-opus-5-5': { ...CURRENT, label: 'Claude Opus 5.5' },
    'claude-opus-5': { ...EARLIER, label: 'Claude Opus 5' },
    'claude-opus-4-5-20251101': { ...BUDGETED, label: 'Claude Opus 4.5' },
    'claude-haiku-4-5-20251001': { ...BUDGETED, label: 'Claude Haiku 4.5' },
  }).map(([id, model]) => [id, { id, ...model }]),
);

/** A dated id also answers to its alias. */
export const findModel = (name) =>
  [...MODELS.values()].find(({ id }) => [id, id.replace(/-\d{8}$/, '')].includes(name));

export function modelInfo({ id, label, window, maxOutput, thinking }) {
  const has = (type) => ({ supported: thinking.includes(type) });
  const effort = has('adaptive');
  return {
    type: 'model',
    id,
    display_name: label,
    created_at: '2026-01-01T00:00:00Z',
    lifecycle: 'active',
    deprecated_at: null,
    retires_at: null,
    max_input_tokens: window,
    max_tokens: maxOutput,
    capabilities: {
      image_input: { supported: true },
      effort: { ...effort, low: effort, medium: effort, high: effort },
      thinking: {
        supported: true,
        types: { adaptive: has('adaptive'), enabled: has('enabled'), disabled: has('disabled') },
      },
    },
  };
}
