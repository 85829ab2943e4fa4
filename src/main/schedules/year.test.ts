import assert from 'node:assert/strict';
import { test } from 'node:test';
import { simulate } from '../../../test/simulated-year.ts';

test('through clock changes, sleeps and kills, no time runs twice and no miss goes unrecorded', async () => {
  const totals = await simulate({ seed: 1, from: '2027-03-26T00:00Z', days: 11, count: 35, kills: 2 });
  assert.ok(totals.kills > 0 && totals.done > 100 && totals.missed > 0 && totals.setBack > 0, JSON.stringify(totals));
});
