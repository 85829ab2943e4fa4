import assert from 'node:assert/strict';
import { test } from 'node:test';
import mammoth from 'mammoth';
import { assertSound, changedParts, editing, partsOf, zipped } from '../../../test/written-files.ts';
import { deckInput } from './deck/slides.ts';
import { writeDeck } from './deck/write.ts';
import { documentInput, writeDocument } from './document/write.ts';
import { editText, textEdits } from './edit-text.ts';

const edit = editing('document', textEdits, editText, 'a.docx');
const html = async (buffer) => (await mammoth.convertToHtml({ buffer })).value;
const runs = (...texts) =>
  texts.map((text) => `<w:r><w:t>${text}</w:t></w:r>`).join('<w:proofErr w:type="spellStart"/>');

function document(markdown, changes = []) {
  const parts = partsOf(writeDocument(documentInput.parse({ markdown })).bytes);
  for (const [name, from, to] of changes) parts[name] = parts[name].replace(from, to);
  return zipped(parts);
}

test('placeholders are filled across runs, in tables, text boxes and footers, in the look that they had', async () => {
  const box = `<w:r><w:pict><w:txbxContent><w:p>${runs('{{', 'city}}')}</w:p></w:txbxContent></w:pict></w:r>`;
  const before = document('Dear **{{Client**_Name}}, of {{ city }}.\n\n| {{city}} | {{other}} |\n|-|-|', [
    ['word/footer.xml', '<w:fldSimple', `${runs('{', '{cli', 'ent name}')}${box}${runs('} p. ')}$&`],
  ]);
  const { bytes, text } = await edit(before, {
    fill: { 'client name': 'A&B <Ltd> {{city}}', city: '上海\n浦东', spare: 1 },
  });
  assertSound(bytes);
  assert.match(
    await html(bytes),
    /Dear <strong>A&amp;B &lt;Ltd&gt; \{\{city\}\}<\/strong>, of 上海<br \/>浦东\..*<th><p>上海/,
  );
  assert.equal(
    partsOf(bytes)['word/footer.xml'].replace(/<[^>]*>|\n/g, ''),
    'A&amp;B &lt;Ltd&gt; {{city}}上海浦东 p. 1',
  );
  assert.match(text, /Not in the file: spare\.\nStill unfilled: \{\{other\}\}/);
  assert.deepEqual(changedParts(before, bytes), ['word/document.xml', 'word/footer.xml']);
});

test("a table's row is repeated for each item of a list", async () => {
  const before = document('| Item | Price |\n|-|-|\n| {{items.name}} | {{items.price}} {{unit}} |\n| Total | 3 |');
  const { bytes } = await edit(before, {
    fill: {
      unit: 'kr',
      items: [
        { name: 'Pen', price: 1 },
        { name: 'Ink', price: 2 },
      ],
    },
  });
  assert.equal((await html(bytes)).replace(/(<[^>]*>)+/g, '|'), '|Item|Price|Pen|1 kr|Ink|2 kr|Total|3|');
});

test('text is replaced whatever its quotes, and an edit that misses changes nothing', async () => {
  const before = document('It’s *due* in May. May (late).');
  const { bytes } = await edit(before, {
    replace: [
      { find: "It's due", with: 'Pay' },
      { find: 'May', with: '$& June' },
    ],
  });
  assert.equal(await html(bytes), '<p>Pay in $&amp; June. $&amp; June (late).</p>');
  await assert.rejects(
    edit(before, {
      replace: [
        { find: 'May', with: '' },
        { find: 'July', with: '' },
      ],
    }),
    /"July" was not found/,
  );
  await assert.rejects(edit(before, { fill: { name: 'x' } }), /no \{\{placeholders\}\}/);
});

test('a template gives a document, and one that tracks changes gives a copy', async () => {
  const template = document('{{a}}', [['[Content_Types].xml', 'document.main', 'template.main']]);
  const filled = await edit(template, { fill: { a: 1 }, save_as: 'b.docx' }, 'a.dotx');
  assert.match(partsOf(filled.read('b.docx'))['[Content_Types].xml'], /document\.main/);
  const tracked = await edit(document('{{a}}', [['word/settings.xml', '<w:compat>', '<w:trackRevisions/>$&']]), {
    fill: { a: 1 },
  });
  assert.match(tracked.text, /tracks changes/);
  assert.deepEqual(
    [await html(tracked.bytes), await html(tracked.read('a (edited).docx'))],
    ['<p>{{a}}</p>', '<p>1</p>'],
  );
});

test("a deck's placeholders are filled, in its notes too", async () => {
  const before = writeDeck(
    deckInput.parse({ slides: [{ title: 'T', bullets: ['**{{we**ek}} ends'], notes: '{{week}}' }] }),
  ).bytes;
  const { bytes } = await editing('deck', textEdits, editText, 'a.pptx')(before, { fill: { week: 'Week\n12' } });
  assertSound(bytes);
  assert.match(
    partsOf(bytes)['ppt/slides/slide1.xml'],
    /Week<\/a:t><\/a:r><a:br\/><a:r><a:rPr[^>]* b="1"><\/a:rPr><a:t>12/,
  );
  assert.deepEqual(changedParts(before, bytes), ['ppt/notesSlides/notesSlide1.xml', 'ppt/slides/slide1.xml']);
  const replace = [{ find: 'Week\n12', with: 'Week-12' }];
  const joined = await editing('deck', textEdits, editText, 'a.pptx')(bytes, { replace });
  assert.match(partsOf(joined.bytes)['ppt/slides/slide1.xml'].replace(/<(?!a:br)[^>]*>/g, ''), /Week-12 ends/);
  await assert.rejects(edit(before, { fill: { week: 1 } }), /not a \.docx document/);
});

test('words that a replacement leaves as they are keep their look', async () => {
  const replace = [{ find: 'Pay 1,000 EUR by May', with: 'Pay 1,250 EUR by May' }];
  const { bytes } = await edit(document('Pay **1,000** EUR by *May*.'), { replace });
  assert.equal(await html(bytes), '<p>Pay <strong>1,250</strong> EUR by <em>May</em>.</p>');
});

test('values may be nested, listed or null, and an empty list leaves no table without rows', async () => {
  const before = document('{{client.name}}{{note}} {{steps}}\n\n| {{items.name}} |\n|-|');
  const { bytes } = await edit(before, {
    fill: { client: { name: 'Acme' }, note: null, steps: ['a', 'b'], items: [] },
  });
  assert.match(await html(bytes), /^<p>Acme a<br \/>b<\/p><table><thead><tr><th><\/th>/);
  await assert.rejects(
    edit(document('{{a}} {{items.name}}'), { fill: { a: 1, items: [{ name: 'x' }] } }),
    /only a row/,
  );
});

test("a replacement says that it does not reach a chart's data", async () => {
  const chart = { type: 'pie', categories: ['North'], series: [{ values: [1] }] };
  const before = writeDocument(documentInput.parse({ markdown: 'North', charts: [chart] })).bytes;
  assert.match((await edit(before, { replace: [{ find: 'North', with: 'Nord' }] })).text, /in a chart's data/);
});
