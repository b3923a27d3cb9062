import { defineConfig } from '@playwright/test';
import base from '../../playwright.config';

export default defineConfig({ ...base, testDir: '.', testMatch: '*.spec.ts', workers: 1, timeout: 240_000 });
