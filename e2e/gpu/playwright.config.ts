import { defineConfig } from '@playwright/test';
import base from '../../playwright.config';

export default defineConfig({
  ...base,
  testDir: '..',
  testMatch: /[\\/]e2e[\\/](gpu[\\/][^\\/]+|terminal[^\\/]*|tear-off[^\\/]*)\.spec\.ts$/,
  // WebGL in software takes every core that it can get.
  workers: 1,
  timeout: 120_000,
});
