import { expect, type Page } from '@playwright/test';
import axe from 'axe-core';

interface Scope {
  /** Selectors. The whole window by default. */
  include?: string;
  exclude?: string;
}

const STANDARDS = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];

/** An element that was made in another window keeps that window's classes, and axe would not recognise it as a Node. */
const RECOGNISE_ADOPTED_NODES = `
  Object.defineProperty(Node, Symbol.hasInstance, {
    configurable: true,
    value(candidate) {
      for (let link = Object(candidate); (link = Object.getPrototypeOf(link)); ) {
        if (link.constructor?.name === this.name) return true;
      }
      return false;
    },
  }) && undefined`;

/** Fails with each WCAG A or AA rule that the window breaks, and the elements that break it. */
export async function expectAccessible(page: Page, { include = 'html', exclude }: Scope = {}): Promise<void> {
  // The content security policy forbids a script tag, but does not apply to the debugger.
  if (!(await page.evaluate('"axe" in window'))) {
    await page.evaluate(`${axe.source}; ${RECOGNISE_ADOPTED_NODES}`);
  }
  const violations = await page.evaluate(
    async ([context, options]) => {
      const { axe, document } = globalThis as any;
      // Contrast means nothing halfway through a fade.
      for (const animation of document.getAnimations()) {
        if (Number.isFinite(animation.effect.getComputedTiming().endTime)) animation.finish();
      }
      return (await axe.run(context, options)).violations as axe.Result[];
    },
    [
      { include: [include], exclude: exclude ? [exclude] : [] },
      { runOnly: STANDARDS, resultTypes: ['violations'], preload: false, iframes: false },
    ],
  );
  const faults = violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)}\n${failureSummary}`),
  );
  expect(faults, 'accessibility faults').toEqual([]);
}
