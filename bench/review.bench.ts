// Opening and scrolling a large review, and the time from a saved edit to the warning of its conflict.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { pointOf } from '../e2e/support/pages';
import { commit, createRepository, git, write } from '../test/projects/repository';
import {
  atMost,
  type Bench,
  type Benchmark,
  type Figure,
  median,
  percentile,
  repeat,
  settle,
  timeMs,
} from './support';
import { framesDuring } from './support/frames';

const FILES = 200;
/** Of each file. Every fourth is replaced, which makes 10,000 changed lines in all. */
const LINES = 100;
const OPENINGS = 3;
const NOTCHES = 300;
const TASKS = 15;
const REPOSITORY_FILES = 5000;
const EDITS = 7;

const sourceOf = (file: number, isChanged = (_line: number) => false) =>
  Array.from({ length: LINES }, (_, line) =>
    isChanged(line)
      ? `export const value${line} = await compute(${file}, { cached: true, label: 'changed ${line}' });\n`
      : `export const value${line} = compute(${file}, { label: 'line ${line}' }); // Of module ${file}.\n`,
  ).join('');
const pathOf = (file: number) => `src/part${file % 50}/module${file}.ts`;
const sources = (count: number, isChanged?: (line: number) => boolean, first = 0) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [pathOf(first + index), sourceOf(first + index, isChanged)]),
  );

/** From the start of `work` until a frame that has a matching element is drawn. */
async function timeUntilDrawn(page: Page, selector: string, work: () => unknown): Promise<number> {
  await page.evaluate(`void (window.drawn = new Promise((done) => new MutationObserver((_, observer) => {
    if (!document.querySelector(${JSON.stringify(selector)})) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(Date.now())));
  }).observe(document.body, { childList: true, subtree: true })))`);
  const startedAt = Date.now();
  await work();
  return (await page.evaluate<number>('drawn')) - startedAt;
}

/** Each is an app's first review, so it includes loading the diff component. */
async function openReview({ startApp, desktop }: Bench, scrolls: boolean) {
  const app = await startApp({ pages: true });
  const project = createRepository(join(app.userHome, 'shop'), sources(FILES));
  const { cwd } = await app.run('task.new', { name: 'Large', project, worktree: true });
  const isChanged = (line: number) => line % 4 === 0;
  commit(cwd, 'Half', sources(FILES / 2, isChanged));
  write(cwd, sources(FILES / 2, isChanged, FILES / 2));
  const { id } = await app.window();
  await app.run('window.move', { id, x: 0, y: 0, width: 1400, height: 900 });
  const page = await app.page();
  await settle(app.processes());
  const gitMs = median(
    await repeat(5, () => timeMs(async () => git(cwd, 'diff', '--output=../large.diff', 'main'))),
  );
  const paintMs = await timeUntilDrawn(page, '.diff-line', () =>
    app.run('task.review', { id: 'Large', focus: true }),
  );
  await page.getByRole('img', { name: '5,000 lines added, 5000 removed' }).waitFor();
  let frames: number[] = [];
  if (scrolls) {
    const list = page.getByRole('region', { name: 'Changes' });
    const over = await pointOf(list);
    await settle(app.processes());
    frames = await framesDuring(page, async () => {
      for (let notch = 0; notch < NOTCHES; notch++) await desktop.input.wheel(over, 1).then(() => sleep(16));
    });
    if ((await list.evaluate((element) => element.scrollTop)) < NOTCHES * 40)
      throw new Error('It did not scroll.');
    await page.locator('.diff-line .token').first().waitFor();
  }
  await app.dispose();
  return { gitMs, paintMs, frames };
}

async function conflictFigures({ createApp, note }: Bench): Promise<Figure[]> {
  const app = createApp({ pages: true });
  const trace = join(app.userHome, 'git-trace');
  const project = createRepository(join(app.userHome, 'shop'), sources(REPOSITORY_FILES));
  await app.start({ env: { GIT_TRACE: trace } });
  const folders: string[] = await repeat(TASKS, async (index) => {
    const { cwd } = await app.run('task.new', { name: `Task ${index}`, project, worktree: true });
    write(
      cwd,
      sources(10, (line) => line === 0, index * 10),
    );
    return cwd;
  });
  await app.run('task.review', { id: 'Task 0', focus: true });
  const page = await app.page();
  await page.locator('.diff-line').first().waitFor();
  const warning = '.review-warnings .conflict-line';
  const samples = await repeat(EDITS, async (index) => {
    const save = (text: string) => write(folders[index + 1]!, { [pathOf(0)]: text });
    await settle(app.processes());
    writeFileSync(trace, '');
    const ms = await timeUntilDrawn(page, warning, () => save(sourceOf(0).replace('value0', 'other')));
    await settle(app.processes());
    const trials = readFileSync(trace, 'utf8').split('built-in: git merge-tree').length - 1;
    save(sourceOf(0));
    await page.locator(warning).waitFor({ state: 'detached' });
    return { ms, trials, gitMs: await timeMs(async () => git(folders[index + 1]!, 'status')) };
  });
  note(`Edit to warning: ${samples.map(({ ms }) => ms).join(', ')} ms`);
  return [
    {
      name: `A saved edit to a conflict warning, ${TASKS} tasks, slowest of ${EDITS}`,
      value: Math.max(...samples.map(({ ms }) => ms)),
      unit: 'ms',
      baseline: { name: 'git status', value: median(samples.map(({ gitMs }) => gitMs)) },
      target: atMost(2000),
    },
    {
      name: 'Trial merges for that edit, whose file one other task changes',
      value: Math.max(...samples.map(({ trials }) => trials)),
      unit: '',
      baseline: { name: 'the other tasks', value: TASKS - 1 },
      target: { text: 'exactly 1', isMet: ({ value }) => value === 1 },
    },
  ];
}

export default (async (bench) => {
  const runs = await repeat(OPENINGS, (index) => openReview(bench, index === 0));
  const { frames } = runs[0]!;
  bench.note(`First paint: ${runs.map(({ paintMs }) => paintMs).join(', ')} ms`);
  bench.note(`${frames.length} frames, of which ${frames.filter((ms) => ms > 50).length} took over 50 ms`);
  const name = 'Review of 200 files and 10,000 changed lines';
  return [
    {
      name: `${name}, first paint`,
      value: median(runs.map(({ paintMs }) => paintMs)),
      unit: 'ms',
      baseline: { name: 'git diff', value: median(runs.map(({ gitMs }) => gitMs)) },
      target: {
        text: 'git diff plus 300 ms',
        isMet: ({ value, baseline }) => value <= baseline!.value + 300,
      },
    },
    {
      name: `${name}, longest frame while scrolling`,
      value: Math.max(...frames),
      unit: 'ms',
      target: atMost(50),
    },
    { name: `${name}, p95 frame while scrolling`, value: percentile(frames, 95), unit: 'ms' },
    ...(await conflictFigures(bench)),
  ];
}) satisfies Benchmark;
