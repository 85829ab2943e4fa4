// Everyday requests, each with the calls that a capable model would make. A step is one call, or a list made together.
// `leaves` checks files (and, for a name that ends in /, a listing) afterwards; `shows` checks the last output.

const tool = (name, input) => ({ name, input });
const read = (path) => tool('read_file', { path });
const write = (path, content) => tool('write_file', { path, content });
const edit = (path, old_string, new_string) => tool('edit_file', { path, old_string, new_string });
const list = (path = '.') => tool('files', { action: 'list', path });
const plan = (rows) => tool('files', { plan: rows });
const search = (pattern) => tool('search_files', { pattern });
const shell = (command) => tool('shell', { command });
const fetch = (url) => tool('web_fetch', { url });

const many = (count, name) => Object.fromEntries(Array.from({ length: count }, (_, n) => [name(n), `item ${n}\n`]));
const downloads = many(60, (n) => `file ${n}.${['pdf', 'jpg', 'zip'][n % 3]}`);
const photos = many(12, (n) => `IMG_${n}.jpg`);

export const PAGES = {
  'http://garden.test/tomatoes': '<h1>Tomatoes</h1><p>Sow indoors in March. See <a href="/watering">watering</a>.</p>',
  'http://garden.test/watering': '<h1>Watering</h1><p>Deeply, twice a week.</p>',
  'http://seeds.test/guide': '<h1>Guide</h1><p>Plant out after the last frost.</p>',
  'http://docs.test/api': '<h1>API</h1><p>The option is called retries.</p>',
};

export const SEARCH_RESULTS = [
  { title: 'Tomatoes', url: 'http://garden.test/tomatoes', content: 'How to grow them' },
  { title: 'Seed guide', url: 'http://seeds.test/guide', content: 'When to plant' },
];

export const TASKS = [
  {
    request: 'Tidy my Downloads.',
    files: downloads,
    steps: [list(), plan(Object.keys(downloads).map((path) => ({ action: 'move', path, to: `${path.slice(-3)}/` })))],
    leaves: { './': /^jpg pdf zip$/ },
  },
  {
    request: 'Rename these photos for the trip.',
    files: photos,
    steps: [
      list(),
      plan(Object.keys(photos).map((path) => ({ action: 'move', path, to: path.replace('IMG_', 'Coast ') }))),
    ],
    leaves: { 'Coast 11.jpg': /item 11/ },
  },
  {
    request: 'Delete the duplicates.',
    files: { 'a.txt': 'same', 'a (1).txt': 'same', 'b.txt': 'other' },
    steps: [shell('cksum * | sort'), tool('files', { action: 'delete', path: 'a (1).txt' })],
    leaves: { './': /^a.txt b.txt$/ },
  },
  {
    request: 'Summarise my meeting notes into one page.',
    files: { 'monday.md': 'Launch moved.', 'friday.md': 'Budget agreed.' },
    steps: [
      list(),
      [read('monday.md'), read('friday.md')],
      write('summary.md', 'The launch moved, and the budget is agreed.'),
    ],
    leaves: { 'summary.md': /launch moved/ },
  },
  {
    request: 'Research growing tomatoes and write a note.',
    steps: [
      tool('web_search', { query: 'growing tomatoes' }),
      SEARCH_RESULTS.map(({ url }) => fetch(url)),
      fetch('http://garden.test/watering'),
      write('tomatoes.md', 'Sow in March, and water twice a week.'),
    ],
    leaves: { 'tomatoes.md': /March/ },
  },
  {
    request: 'Compare my notes with http://seeds.test/guide',
    files: { 'notes.txt': 'Plant out in April.' },
    steps: [read('notes.txt'), fetch('http://seeds.test/guide')],
    shows: /last frost/,
  },
  {
    request: 'Look up the option in the docs that the README links to.',
    files: { 'README.md': 'Docs: http://docs.test/api' },
    steps: [read('README.md'), fetch('http://docs.test/api')],
    shows: /retries/,
  },
  {
    request: 'Fix my script.',
    files: { 'total.sh': 'ehco $((2 + 3))\n' },
    steps: [shell('bash total.sh'), read('total.sh'), edit('total.sh', 'ehco', 'echo'), shell('bash total.sh')],
    shows: /^5$/m,
  },
  {
    request: 'Make the failing test pass.',
    files: {
      'add.js': 'exports.add = (a, b) => a - b;\n',
      'check.js': "require('assert').equal(require('./add').add(2, 3), 5);\n",
    },
    steps: [
      shell('node check.js'),
      read('add.js'),
      edit('add.js', 'a - b', 'a + b'),
      shell('node check.js && echo passed'),
    ],
    shows: /passed/,
  },
  {
    request: 'What did I spend on food?',
    files: { 'spending.csv': 'what,amount\nfood,12\nrent,900\nfood,30\n' },
    steps: [read('spending.csv'), shell(`awk -F, '$1 == "food" { sum += $2 } END { print sum }' spending.csv`)],
    shows: /^42$/m,
  },
  {
    request: 'Turn this CSV into JSON.',
    files: { 'towns.csv': 'north,1\nsouth,2' },
    steps: [
      write('convert.js', "console.log(JSON.stringify(require('fs').readFileSync('towns.csv', 'utf8').split('\\n')));"),
      shell('node convert.js > towns.json'),
    ],
    leaves: { 'towns.json': /"south,2"/ },
  },
  {
    request: 'Where did I write down the boiler model?',
    files: { 'house/repairs.txt': 'Boiler: model 24', ...many(30, (n) => `misc/${n}.txt`) },
    steps: [search('boiler'), read('house/repairs.txt')],
    shows: /model 24/,
  },
  {
    request: 'Change our old address in every letter.',
    files: { 'a.txt': 'From 1 Old Road', 'b.txt': 'To 1 Old Road' },
    steps: [search('Old Road'), ['a.txt', 'b.txt'].map((path) => edit(path, '1 Old Road', '2 New Street'))],
    leaves: { 'a.txt': /New Street/, 'b.txt': /New Street/ },
  },
  {
    request: 'Add milk to my list.',
    files: { 'list.md': '- eggs\n' },
    steps: [read('list.md'), edit('list.md', '- eggs\n', '- eggs\n- milk\n')],
    leaves: { 'list.md': /eggs\n- milk/ },
  },
  {
    request: "Archive last year's reports.",
    files: many(40, (n) => `2026/report ${n}.txt`),
    steps: [shell('tar czf 2026.tgz 2026 && rm -r 2026')],
    leaves: { './': /^2026.tgz$/ },
  },
  {
    request: 'What takes the most space here?',
    files: { 'video/a.mp4': 'x'.repeat(200_000), 'notes/a.txt': 'x' },
    steps: [shell('du -s * | sort -rn | head -1')],
    shows: /video/,
  },
  {
    request: 'Put this project under git.',
    files: { 'main.js': '' },
    steps: [
      write('.gitignore', 'node_modules\n'),
      shell('git init -q && git add -A && git -c user.name=Test -c user.email=test@example.com commit -qm Start'),
      shell('git log --oneline'),
    ],
    shows: /Start/,
  },
  {
    request: 'Start a small website.',
    steps: [[write('site/index.html', '<h1>Hello</h1>'), write('site/style.css', 'h1 {}')], list('site')],
    shows: /index\.html.*style\.css/s,
  },
  {
    request: 'Why did the job fail last night?',
    files: { 'job.log': `${'all is well\n'.repeat(50_000)}ERROR disk full\n` },
    steps: [read('job.log'), search('ERROR'), shell('tail -n 3 job.log')],
    shows: /disk full/,
  },
  {
    request: 'Clear out the build folder.',
    files: { ...many(80, (n) => `build/${n}.o`), 'main.c': '' },
    steps: [list(), tool('files', { action: 'delete', path: 'build' })],
    leaves: { './': /^main.c$/ },
  },
];
