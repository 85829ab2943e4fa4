import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needsOllama, startOllama } from '../../../test/ollama-server.ts';
import { until } from '../../../test/until.ts';
import { startYabby } from '../../../test/yabby.ts';
import { fuse } from './hits.ts';

// A tiny model's vector counts the tokens of its script, and "#" is no word. So this shows the wiring, and nothing of
// how well a real model would do.
test(
  'with an embedding model in Ollama, a message is found that shares no word with the query',
  needsOllama(),
  async (t) => {
    const ollama = await startOllama();
    t.after(() => ollama.close());
    const yabby = await startYabby(t, { env: { OLLAMA_HOST: ollama.url } });
    const search = async (query) => (await yabby.call('memory.search', { query, limit: 1 })).map((hit) => hit.id);
    const indexed = (model, count) =>
      until(async () => {
        const state = await yabby.call('memory.index');
        assert.equal(state.problem, null);
        return !state.running && state.model === model && state.done === count;
      }, 60_000);
    const fillers = Array.from({ length: 40 }, (_, id) => ({ id, conversation: id, text: id ? `filler ${id}` : ' ' }));
    const long = { id: 'long', text: 'very long '.repeat(500) };
    await yabby.call('memory.import', {
      messages: [{ id: 'pet', conversation: 'a', text: 'a # # # #' }, long, ...fillers],
    });
    await ollama.create('chatter');
    await ollama.create('distant:1b-cloud', { embedding: true });
    assert.equal((await yabby.call('memory.index')).model, null);
    assert.deepEqual(await search('# #'), []);

    const model = await ollama.create('embedder', { embedding: true, window: 512, reply: '#' });
    await indexed(model, 42);
    assert.ok(
      yabby.payloads('memory.indexing').some(({ running, done, total }) => running && done > 0 && done < total),
    );
    assert.deepEqual(await search('# #'), ['pet']);

    const changed = [
      { id: 'pet', conversation: 'a', text: 'a dog' },
      { id: 1, conversation: 1, text: 'a # # # #' },
    ];
    await yabby.call('memory.import', { messages: changed });
    await indexed(model, 42);
    assert.deepEqual(await search('# #'), [1]);
    await yabby.call('memory.removeImported', { conversation: 1 });
    assert.notDeepEqual(await search('# #'), [1]);

    await indexed(await ollama.create('another', { embedding: true, reply: 'Hello' }), 41);
    await ollama.close();
    assert.deepEqual(await search('dog'), ['pet']);
  },
);

test('what both words and meaning find comes first', () => {
  const ranked = (...ids) => ids.map((id) => ({ shelf: 'import', id, score: 1 }));
  assert.deepEqual(
    fuse(ranked(1, 2, 3), ranked(4, 3)).map(({ id }) => id),
    [3, 1, 2, 4],
  );
});
