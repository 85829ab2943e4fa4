import { test } from 'node:test';
import { HEAP_MIB, startScene } from './excess-scene.ts';
import { QUICK } from './excesses.ts';

test(`within a heap of ${HEAP_MIB} MiB, Yabby names what is too much and goes on`, async (t) => {
  const scene = await startScene(t);
  for (const [name, excess] of Object.entries(QUICK)) await t.test(name, () => scene.endure(excess));
});
