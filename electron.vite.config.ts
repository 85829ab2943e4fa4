import { cpSync, globSync } from 'node:fs';
import path from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

const workers = globSync('**/*.worker.ts', { cwd: 'src/main' }).map((file) => [
  `workers/${file.replace(/\.worker\.ts$/, '').replaceAll('\\', '/')}`,
  `src/main/${file}`,
]);
const tools = globSync('*/main.ts', { cwd: 'tools' }).map((file) => [`tools/${path.dirname(file)}`, `tools/${file}`]);

// The character maps of East Asian PDFs are all that Yabby needs of pdfjs-dist.
const cmaps = {
  name: 'cmaps',
  writeBundle: () => cpSync('node_modules/pdfjs-dist/cmaps', 'out/main/cmaps', { recursive: true }),
};

// Development dependencies are bundled, which starts quicker. `dependencies` ship native code or files of their own.
export default defineConfig({
  main: {
    plugins: [cmaps],
    // Its build for Node declares a `require` of its own, which collides with the bundler's.
    resolve: { alias: [{ find: /^fflate$/, replacement: 'fflate/browser' }] },
    build: {
      target: 'node20',
      rollupOptions: {
        input: { index: 'src/main/index.ts', cli: 'src/main/cli.ts', ...Object.fromEntries([...workers, ...tools]) },
      },
    },
  },
  preload: {
    // A sandboxed preload cannot be an ES module.
    build: { rollupOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } } },
  },
  renderer: {
    plugins: [react()],
    build: { target: 'chrome130', minify: true, chunkSizeWarningLimit: 800 },
  },
});
