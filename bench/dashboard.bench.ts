// The dashboard's frames while a real wheel, and then jumps such as the scrollbar makes, move through its records.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pointOf } from '../e2e/support/pages';
import { driftEvent } from '../src-main/journal/drift-line';
import { DRIFT_KINDS, SEVERITIES } from '../src-main/model/drift';
import { atMost, type Bench, type Benchmark, percentile, settle, timeMs, until } from './support';
import { framesDuring } from './support/frames';

const NOTCHES = 150;
const JUMPS = 150;
const MONITOR = { x: 0, y: 0, width: 1920, height: 1080 };

/** The log of an earlier run, with a record every five seconds. */
function logOf(count: number): string {
  const lines = Array.from({ length: count }, (_, index) => {
    const at = new Date(Date.now() - (count - index) * 5000).toISOString();
    const side = (x: number) => ({ state: 'moved', bounds: { x, y: 100, width: 800, height: 500 } });
    const event = driftEvent({
      id: `d-${index}`,
      at,
      lastAt: at,
      conn_id: 'earlier',
      kind: DRIFT_KINDS[index % DRIFT_KINDS.length]!,
      severity: SEVERITIES[(index % 7) % SEVERITIES.length]!,
      window: `w-${index % 50}`,
      nativeId: index,
      expected: side(100),
      observed: side(index % 1000),
      action: 'put it back',
      outcome: 'repaired',
      count: 1 + (index % 3),
      monitors: [MONITOR],
    });
    return JSON.stringify({ at, cursor: index + 1, conn_id: 'earlier', ...event });
  });
  return `${lines.join('\n')}\n`;
}

/** Each jump must find its rows drawn, so that an empty list is not mistaken for a fast one. */
const JUMP_THROUGH = `(async () => {
  const list = document.querySelector('[role=listbox]');
  for (let jump = 1; jump <= ${JUMPS}; jump++) {
    list.scrollTop = (list.scrollHeight * jump) / ${JUMPS};
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const { x, y } = list.getBoundingClientRect();
    if (!document.elementFromPoint(x + 50, y + 50).closest('[role=option]')) throw new Error('No row is drawn.');
  }
})()`;

async function measure({ createApp, desktop }: Bench, count: number) {
  const app = createApp({ pages: true });
  writeFileSync(join(app.home, 'launcher-events.log'), logOf(count));
  await app.start();
  const page = await app.page();
  await settle(app.processes());
  const openMs = await timeMs(async () => {
    await app.run('view.open', { view: 'drift', focus: true });
    await page.getByRole('button', { name: 'Checks' }).click();
    await page.locator(`[aria-setsize="${count}"]`).first().waitFor({ timeout: 120_000 });
  });
  const over = await pointOf(page.getByRole('listbox'));
  await settle(app.processes());

  const frames = await framesDuring(page, async () => {
    for (let notch = 0; notch < NOTCHES; notch++) await desktop.input.wheel(over, 1).then(() => sleep(16));
    await until('the wheel to scroll', () =>
      page.evaluate("document.querySelector('[role=listbox]').scrollTop > 1000"),
    );
    await page.evaluate(JUMP_THROUGH);
  });
  await page.locator(`[aria-posinset="${count}"]`).waitFor();

  await page.getByRole('searchbox').focus();
  const typing = await framesDuring(page, async () => {
    for (const letter of 'hidden from') await desktop.input.type(letter).then(() => sleep(120));
    await page.locator(`[aria-setsize="${count}"]`).first().waitFor({ state: 'detached' });
  });
  await app.dispose();
  return { openMs, frames, typing };
}

export default (async (bench) => {
  const few = await measure(bench, 1000);
  const many = await measure(bench, 100_000);
  bench.note(
    `${many.frames.length} frames, of which ${many.frames.filter((ms) => ms > 25).length} took over 25 ms`,
  );
  const figure = (name: string, pick: (result: typeof few) => number) => ({
    name: `Dashboard of 100,000 records, ${name}`,
    value: pick(many),
    unit: 'ms',
    baseline: { name: '1,000 records', value: pick(few) },
  });
  return [
    { ...figure('longest frame while scrolling', ({ frames }) => Math.max(...frames)), target: atMost(50) },
    figure('p95 frame while scrolling', ({ frames }) => percentile(frames, 95)),
    figure('longest frame while searching', ({ typing }) => Math.max(...typing)),
    figure('reading the log', ({ openMs }) => openMs),
  ];
}) satisfies Benchmark;
