// Real keys in the real quick launcher, over 10,000 package scripts: the renderer's work for each key, from
// the key's event through searching and rendering, plus the layout and paint of the frame that shows it.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openQuickLauncher } from '../e2e/support/launcher';
import { write } from '../test/projects/repository';
import { atMostTimes, type Benchmark, median, percentile, settle, until } from './support';

const ENTRIES = 10_000;
const FRAME = { name: 'a frame at 60 Hz', value: 1000 / 60 };
const QUERIES = ['test cart', 'deploy:search 42', 'run e', 'bldauth', 'lint pay 9'];
const TYPING_GAP_MS = 100;

const VERBS = 'build test lint deploy watch clean bench release migrate serve'.split(' ');
const PARTS = 'auth cart search payments email admin reports images orders gateway'.split(' ');

const STOPWATCH = `(() => {
  const costs = (window.costs = []);
  let pressedAt = 0;
  addEventListener('keydown', () => (pressedAt = performance.now()), { capture: true });
  addEventListener('input', () => queueMicrotask(() => {
    const handling = performance.now() - pressedAt;
    requestAnimationFrame(() => {
      const frameAt = performance.now();
      const drawn = () => costs.push(handling + performance.now() - frameAt);
      scheduler.postTask(drawn, { priority: 'user-blocking' });
    });
  }));
})()`;

export default (async (bench) => {
  const { input } = bench.desktop;
  const app = await bench.startApp({ pages: true });
  const scripts = Array.from({ length: ENTRIES }, (_, n) => {
    const [verb, part] = [VERBS[n % 10], PARTS[Math.floor(n / 10) % 10]];
    return [`${verb}:${part}-${Math.floor(n / 100)}`, `node tools/${verb}.js --package ${part}`];
  });
  const folder = join(app.userHome, 'monorepo');
  write(folder, { 'package.json': JSON.stringify({ scripts: Object.fromEntries(scripts) }) });
  await app.run('open', { folder });

  const page = await openQuickLauncher(app, bench.desktop);
  const listed = async () => Number(await page.getByRole('option').first().getAttribute('aria-setsize'));
  await until('every entry', async () => (await listed()) >= ENTRIES);
  await settle(app.processes());
  await page.evaluate(STOPWATCH);

  let keys = 0;
  const press = async (key: string) => {
    await input.key(key);
    keys++;
    await sleep(TYPING_GAP_MS);
    await until('its frame', async () => (await page.evaluate('costs.length')) === keys);
  };
  for (const query of QUERIES) {
    for (const letter of query) await press(letter === ' ' ? 'Space' : letter === ':' ? 'Shift+;' : letter);
    const found = await listed();
    if (!(found > 0 && found < ENTRIES)) throw new Error(`"${query}" left ${found} entries.`);
    for (let left = query.length; left > 0; left--) await press('Backspace');
  }

  const costs = await page.evaluate<number[]>('costs');
  bench.note(`Each key: ${costs.map(Math.round).join(' ')} ms`);
  const figure = (name: string, value: number) => ({
    name: `Search over 10,000 entries, ${name}`,
    value,
    unit: 'ms',
    baseline: FRAME,
  });
  return [
    { ...figure('median key', median(costs)), target: atMostTimes(1) },
    { ...figure('95th percentile', percentile(costs, 95)), target: atMostTimes(1) },
    figure('slowest key', Math.max(...costs)),
  ];
}) satisfies Benchmark;
