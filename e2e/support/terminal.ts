import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import { type App, type Desktop, expect, until } from './index';
import { RENDERER } from './instance';
import { WEBGL_ROWS, copyWebglRows } from './webgl-rows';

/** A pane's rows, as drawn in whichever window holds it. */
export async function rowsOf(app: App, pane: string): Promise<Locator> {
  const window = await app.until(`pane ${pane} to be in a painted window`, ({ windows }) =>
    windows.find(
      ({ painted, tabs }) => painted && tabs.some(({ panes }) => panes.some(({ id }) => id === pane)),
    ),
  );
  const page = await app.page(window.id);
  if (RENDERER === 'webgl') await copyWebglRows(page);
  return page.locator(`[data-terminal="${pane}"] ${RENDERER === 'webgl' ? WEBGL_ROWS : '.xterm-rows'}`);
}

/** The first pane, once its prompt is drawn. */
export async function firstShell(app: App) {
  const pane = await app.pane();
  const rows = await rowsOf(app, pane.id);
  await expect(rows).toContainText('ready$');
  return { pane, rows };
}

/** Has a pane's shell print `output` and then record its raw input. Returns what it has received so far. */
export async function record(app: App, pane: string, output: string): Promise<() => string> {
  writeFileSync(join(app.userHome, `${pane}.out`), `${output}recording`);
  writeFileSync(join(app.userHome, `${pane}.in`), '');
  await app.send(pane, `clear; stty raw -echo; cat ${pane}.out; cat >> ${pane}.in`);
  await app.waitForText(pane, 'recording');
  return () => readFileSync(join(app.userHome, `${pane}.in`), 'utf8');
}

/** Waits until some pixel of a pane, on the real screen, has exactly this colour. */
export function waitForPixels(app: App, desktop: Desktop, pane: string, colour: string) {
  return until(`${colour} on screen in pane ${pane}`, async () =>
    desktop.screen.capture((await app.pane(pane)).rect).share(colour),
  );
}

export async function focusTerminal(desktop: Desktop, rows: Locator, nativeId: number | null): Promise<void> {
  desktop.outside.activate(nativeId!);
  await until('the window to have focus', () => desktop.screen.foreground() === nativeId);
  await expect(rows).toHaveClass(/xterm-focus/);
}

type Selection = 'clipboard' | 'primary';

/** The X server's clipboard, as another program sees it. */
export function readClipboard({ env }: App, selection: Selection = 'clipboard'): string {
  return spawnSync('xclip', ['-o', '-selection', selection], { env, encoding: 'utf8' }).stdout;
}

/** xclip stays to serve the text, until the app's clean-up ends it. */
export async function fillClipboard(app: App, text: string, selection: Selection = 'clipboard') {
  spawnSync('xclip', ['-selection', selection], {
    env: app.env,
    input: text,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  await until('the clipboard to change', () => readClipboard(app, selection) === text);
}
