// The same work for every assistant, against a stand-in for Claude that answers at once.
import assert from 'node:assert/strict';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { startClaude } from '../test/claude-server.ts';
import { temporaryFolder } from '../test/temporary.ts';
import { medianOf, peakMemoryDuring, timed, treeMemory } from './measures.ts';

const STARTS = 3;
const REPEATS = 20;
const LONG_TURNS = 200;
const IDLE_MS = 15_000;
const AT_ONCE = 50;

/** OpenClaw also asks for recaps, with no tools. Those are answered and left out. */
const isTurn = (body) => body.tools?.length > 0;

/** From the model's tool call to the next request, which must hold the tool's real result. */
async function step(claude, assistant, call, expected) {
  const requests = [];
  claude.respond((body) =>
    isTurn(body) && requests.push({ body, at: performance.now() }) === 1 ? { calls: [call] } : 'OK',
  );
  await assistant.say(call.name);
  claude.respond(() => 'OK');
  const blocks = requests[1].body.messages.flatMap(({ content }) => content);
  const result = blocks.findLast(({ type }) => type === 'tool_result');
  assert.ok(!result.is_error && JSON.stringify(result.content).includes(expected), JSON.stringify(result));
  return requests[1].at - requests[0].at;
}

export async function measure({ name, start, tools, hasOneConversation }) {
  const claude = await startClaude({ strict: false });
  const folder = temporaryFolder({ 'note.txt': 'A line of the note.\n'.repeat(50) });
  const figures = {};
  let assistant = null;
  claude.respond((body) => {
    if (isTurn(body)) figures.request ??= body;
    return 'OK';
  });
  const warmTurn = () => medianOf(REPEATS, () => timed(() => assistant.say('warm')));
  const stepOf = (tool, input, expected) =>
    medianOf(REPEATS, () => step(claude, assistant, { name: tool, input }, expected));
  try {
    figures.start = await medianOf(STARTS, async () => {
      await assistant?.stop();
      return timed(async () => {
        assistant = await start(claude, folder);
        await assistant.say('warm');
      });
    });
    figures.tokens = countTokens(JSON.stringify(figures.request));
    await sleep(IDLE_MS);
    figures.idle = treeMemory(assistant.pid, 'Pss');
    figures.turn = await warmTurn();
    figures.read = await stepOf(tools.read, { path: path.join(folder, 'note.txt') }, 'A line of the note.');
    figures.echo = await stepOf(tools.shell, { command: 'echo marker' }, 'marker');
    for (let turn = REPEATS; turn < LONG_TURNS; turn++) await assistant.say('warm');
    figures.lateTurn = await warmTurn();
    if (hasOneConversation) return figures;
    const crowd = () => Promise.all(Array.from({ length: AT_ONCE }, (_, at) => assistant.say(`new-${at}`)));
    figures.crowdMemory = await peakMemoryDuring(assistant.pid, async () => {
      figures.crowd = await timed(crowd);
    });
    return figures;
  } catch (cause) {
    throw new Error(`${name} failed. Its last output:\n${assistant?.output() ?? ''}`, { cause });
  } finally {
    await assistant?.stop();
    await claude.close();
  }
}
