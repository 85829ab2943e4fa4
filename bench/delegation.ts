// `npm run bench -- delegation`: the core in this process, with a stand-in for Claude that answers at once.
import { delegating, scripts } from '../test/delegating.ts';
import { startYabby } from '../test/yabby.ts';
import { figure, medianOf, timed } from './measures.ts';

const cleanUps = [];
const t = { after: (cleanUp) => cleanUps.push(cleanUp) };
const yabby = await startYabby(t, { claude: { strict: false }, settings: { dailyCap: 10_000 } });
const jobs = (count) => [Array.from({ length: count }, (_, n) => delegating(`Job ${n}`))];
yabby.claude.respond(scripts({ none: [], one: jobs(1), twenty: jobs(20) }));

let started = 0;
async function turn(message) {
  const sessionKey = `turn-${++started}`;
  const { promise, resolve } = Promise.withResolvers();
  const unsubscribe = yabby.core.subscribe(({ event, payload }) => {
    if (event === 'chat' && payload.sessionKey === sessionKey && payload.state !== 'delta') resolve(payload.state);
  });
  await yabby.send(message, { sessionKey });
  if ((await promise) !== 'final') throw new Error('The run failed.');
  unsubscribe();
  yabby.events.length = 0;
}

for (const [earlier, stored] of [
  [2, 'few'],
  [100, 'over 2,000'],
]) {
  for (let count = 0; count < earlier; count++) await turn('twenty');
  for (const message of ['none', 'one', 'twenty']) {
    const took = await medianOf(9, () => timed(() => turn(message)));
    console.log(`| A turn with ${message}, among ${stored} conversations | ${figure(took, 'ms')} |`);
  }
}
for (const cleanUp of cleanUps) await cleanUp();
