import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ollamaAddress } from './address.ts';

test('OLLAMA_HOST is understood as people write it', () => {
  const meanings = {
    '': 'http://127.0.0.1:11434',
    '0.0.0.0': 'http://127.0.0.1:11434',
    ' "0.0.0.0:8080" ': 'http://127.0.0.1:8080',
    ':8080': 'http://127.0.0.1:8080',
    '::': 'http://[::1]:11434',
    '[::1]': 'http://[::1]:11434',
    '[::]:8080': 'http://[::1]:8080',
    localhost: 'http://localhost:11434',
    'box.example:80': 'http://box.example',
    'box.example/ollama/': 'http://box.example:11434/ollama',
    'http://0.0.0.0:11434/': 'http://127.0.0.1:11434',
    'https://box.example': 'https://box.example',
  };
  for (const [written, meant] of Object.entries(meanings)) assert.equal(ollamaAddress(written), meant);
});

test('an address that cannot work is refused without being quoted', () => {
  for (const written of ['ftp://box', 'box:port', 'a b', 'http://me:hunter2@box']) {
    assert.throws(() => ollamaAddress(written), { message: /^Ollama's address [a-z ]+\. Write it as host:port/ });
  }
});
