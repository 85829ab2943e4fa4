// `npm run bench -- office-pages FOLDER`: writes sample files with the bundled tools, and has LibreOffice draw each page as
// a picture, for a person to look at. Needs soffice and pdftoppm.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { EDITS, SAMPLES } from './office-samples.ts';

if (!process.argv[2]) throw new Error('Name a folder for the files and their pictures.');
const folder = path.resolve(process.argv[2]);
mkdirSync(folder, { recursive: true });

function run(verb, name, input) {
  const tool = path.join(import.meta.dirname, `../tools/${verb}_${path.extname(name).slice(1)}/main.ts`);
  const printed = execFileSync(process.execPath, [tool], {
    cwd: folder,
    input: JSON.stringify({ path: name, ...input }),
  });
  console.log(`${input.save_as ?? name}: ${JSON.parse(printed).text}`);
  return input.save_as ?? name;
}

const files = [
  ...Object.entries(SAMPLES).map(([name, input]) => run('write', name, input)),
  ...Object.entries(EDITS).map(([name, input]) => run('edit', name, { ...input, save_as: `edited-${name}` })),
];
const profile = `-env:UserInstallation=${pathToFileURL(path.join(folder, 'profile'))}`;
execFileSync('soffice', [profile, '--headless', '--convert-to', 'pdf', ...files], { cwd: folder });
for (const { name } of files.map((file) => path.parse(file))) {
  execFileSync('pdftoppm', ['-png', '-r', '60', `${name}.pdf`, name], { cwd: folder });
}
