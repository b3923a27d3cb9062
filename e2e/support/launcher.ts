import { delimiter, join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { createRepository, write } from '../../test/projects/repository';
import { type App, type Desktop, expect, pointOf } from './index';

/** Prints its arguments, except those that Mullion injects, then runs each line that is sent to it. */
const FAKE_AGENT = `#!/bin/sh
stty -echo
printf '%s started with' "\${0##*/}"
while [ $# -gt 0 ]; do
  case $1 in -c | --settings | --mcp-config) shift ;; --no-daemon) ;; *) printf ' [%s]' "$1" ;; esac
  shift
done
echo .
while read -r line; do eval "$line"; done
`;

/** Puts fake agents on the PATH, and keeps any real agent off it. Call it before the app starts. */
export function installAgents(app: App, ...names: string[]) {
  const bin = join(app.userHome, '.local', 'bin');
  write(bin, Object.fromEntries(names.map((name) => [name, FAKE_AGENT])), 0o755);
  app.env.PATH = [bin, '/usr/bin', '/bin'].join(delimiter);
}

/** A repository named `shop`, with scripts, and with these files too. */
export function createShop(app: App, files: string[] = []) {
  return createRepository(join(app.userHome, 'code', 'shop'), {
    'package.json': JSON.stringify({ scripts: { dev: 'vite', test: 'vitest' } }),
    Makefile: 'greet: ## Say hello\n\t@echo hello from make\n',
    ...Object.fromEntries(['src/cart.ts', ...files].map((file) => [file, ''])),
  });
}

export const rowOf = (page: Page, task: string) =>
  page
    .getByRole('listitem')
    .filter({ has: page.getByRole('button', { name: `Go to ${task}`, exact: true }) });

export const button = (within: Page | Locator, name: string | RegExp) => within.getByRole('button', { name });

/** With the real pointer, once Playwright finds the element in view, at rest and enabled. */
export async function click({ input }: Desktop, target: Locator) {
  await target.click({ trial: true });
  // What is still loading will change size.
  await expect(target.locator('xpath=ancestor::*[@aria-busy="true"]')).toHaveCount(0);
  await input.click(await pointOf(target));
}

/** Opens the quick launcher with its real key. */
export async function openQuickLauncher(app: App, desktop: Desktop, key = 'Control+Alt+Space') {
  await desktop.input.key(key);
  const overlay = await app.until('the quick launcher to have focus', ({ windows, focus }) =>
    windows.find(({ id, owner, painted }) => owner.kind === 'overlay' && painted && id === focus.window),
  );
  const page = await app.page(overlay.id);
  await expect(page.getByRole('combobox')).toBeFocused();
  return page;
}

/** Types, and presses Enter once the expected option is selected. */
export async function answer({ input }: Desktop, page: Page, text: string, expected: string | RegExp = text) {
  await input.type(text);
  await expect(page.getByRole('combobox')).toHaveValue(text);
  await expect(page.getByRole('option', { selected: true })).toContainText(expected);
  await input.key('Enter');
}
