import { defineConfig } from 'playwright/test';
import { findProgram } from './test/programs.ts';

export default defineConfig({
  // The desktop tests share one keyboard and one display.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  forbidOnly: process.env.CI === 'true',
  reporter: 'list',
  projects: [
    {
      name: 'browser',
      testDir: 'e2e/browser',
      use: { launchOptions: { executablePath: findProgram('chromium') }, screenshot: 'only-on-failure' },
    },
    { name: 'desktop', testDir: 'e2e/desktop' },
  ],
});
