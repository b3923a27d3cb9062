import type { Page } from '@playwright/test';

/** The time from each animation frame to the next while `work` runs. */
export async function framesDuring(page: Page, work: () => Promise<unknown>): Promise<number[]> {
  await page.evaluate(`window.stamps = [];
    (function tick() { stamps.push(performance.now()); window.ticking = requestAnimationFrame(tick); })()`);
  await work();
  const stamps = await page.evaluate<number[]>('cancelAnimationFrame(ticking), stamps');
  return stamps.slice(1).map((stamp, index) => stamp - stamps[index]!);
}
