const textsOf = ({ content }) => (typeof content === 'string' ? [content] : content.map((block) => block.text ?? ''));

export const delegating = (job, agent) => ({ name: 'delegate', input: { job, agent } });

/**
 * A script for the stand-in for Claude that serves many conversations at once. Each is told by the text of its first
 * message, and has a list of turns: a reply, a call, a list of calls, or a function that returns one of those.
 */
export function scripts(byFirstMessage) {
  return async (request) => {
    const { messages } = request;
    const turns = byFirstMessage[textsOf(messages[0]).find((text) => text in byFirstMessage)] ?? [];
    const next = turns[messages.filter(({ role }) => role === 'assistant').length] ?? 'Done.';
    const turn = typeof next === 'function' ? await next(request) : next;
    return turn.name || Array.isArray(turn) ? { calls: [turn].flat() } : turn;
  };
}
