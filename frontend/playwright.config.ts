import { defineConfig } from '@playwright/test';
import { execFileSync } from 'node:child_process';

export default defineConfig({
  testDir: 'tests',
  globalSetup: './tests/setup.ts',
  // The model takes every core, so nothing is gained by more workers, and no wait is short.
  workers: 1,
  timeout: 900_000,
  expect: { timeout: 60_000, toPass: { timeout: 60_000 } },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    viewport: { width: 1280, height: 720 },
    actionTimeout: 60_000,
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: process.env.BUGMAP_TEST_CHROMIUM ?? execFileSync('which', ['chromium']).toString().trim(),
    },
  },
  projects: [
    { name: 'app', testMatch: '*.test.ts' },
    { name: 'screenshots', testMatch: 'screenshots.ts', use: { deviceScaleFactor: 1.5 } },
    { name: 'timings', testMatch: 'timings.ts' },
  ],
});
