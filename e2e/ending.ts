/** The fixture `t`, which stand-ins take as they take a test of node:test: they end with it. */
// biome-ignore lint/correctness/noEmptyPattern: Playwright reads what a fixture needs from this pattern
export async function t({}, use) {
  const cleanUps = [];
  await use({ after: (cleanUp) => cleanUps.push(cleanUp) });
  for (const cleanUp of cleanUps) await cleanUp();
}
