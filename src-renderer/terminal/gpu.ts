/** Shares out WebGL contexts among the terminals that are shown. The others keep xterm's DOM renderer. */
import type { IDisposable, Terminal } from '@xterm/xterm';
import type { DomReason } from '../../src-main/shared/rendering';
import { sendToMain } from '../host/port';
import { sharedState, useAppearance } from '../host/shared-state';
import { loadWebgl, probeDevice, type Device, type StartWebgl } from './webgl';

/** Chromium allows a renderer 16, and then evicts the oldest. One is left for the probe. */
const MAX_CONTEXTS = 15;
/** Setting up a context takes several frames, which must not delay a first paint, or be spent on a tab passed over. */
const START_DELAY_MS = 400;
/** Contexts are set up one at a time, with input and output in between. */
const NEXT_DELAY_MS = 30;
/** After a loss WebGL is tried again, ever later while losses follow each other. */
const RETRY = { firstMs: 2000, factor: 4, forgetAfterMs: 10 * 60_000 };

/** Each terminal that is shown, with its WebGL renderer if it has one. */
const shown = new Map<Terminal, IDisposable | null>();
/** Undefined until it has been probed. */
let device: Device | null | undefined;
let startWebgl: StartWebgl | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let loss = { isWaiting: false, at: -Infinity, waitMs: 0 };

/** Call whenever a terminal is shown, or has moved to another window. */
export function acquireGpu(xterm: Terminal): void {
  // A canvas that has moved shows nothing until it is drawn again.
  if (shown.get(xterm)) return xterm.refresh(0, xterm.rows - 1);
  shown.set(xterm, null);
  updateAfter(START_DELAY_MS);
}

/** Call when it is hidden, and before it is disposed. */
export function releaseGpu(xterm: Terminal): void {
  shown.get(xterm)?.dispose();
  if (shown.delete(xterm)) updateAfter(START_DELAY_MS);
}

/** There is no WebGL, or the probe found it to be software. */
export function lacksGpu(): boolean {
  return !useAppearance.getState().hasGpu || device?.isSoftware === true;
}

useAppearance.subscribe(({ settings, hasGpu }, before) => {
  if (hasGpu !== before.hasGpu) device = undefined;
  else if (settings.renderer === before.settings.renderer) return;
  updateAfter(START_DELAY_MS);
});

function updateAfter(delayMs: number): void {
  clearTimeout(timer);
  timer = setTimeout(() => void update(), delayMs);
}

async function update(): Promise<void> {
  if (sharedState().drag) return updateAfter(START_DELAY_MS);
  const { settings, hasGpu } = useAppearance.getState();
  const isWanted = settings.renderer !== 'dom';
  if (isWanted && hasGpu && !loss.isWaiting) device ??= probeDevice();

  if (!isWanted || domReason()) stopAll();
  else if (startWebgl) startNext(startWebgl);
  else {
    startWebgl = await loadWebgl();
    return updateAfter(0);
  }
  report();
}

function domReason(): DomReason | null {
  if (loss.isWaiting) return 'lost';
  if (!device) return 'unavailable';
  return device.isSoftware && useAppearance.getState().settings.renderer !== 'webgl' ? 'software' : null;
}

/** The largest terminal gains the most. */
function startNext(start: StartWebgl): void {
  const waiting = [...shown.keys()].filter((xterm) => !shown.get(xterm));
  const [next] = waiting.sort((a, b) => b.cols * b.rows - a.cols * a.rows);
  if (!next || shown.size - waiting.length >= MAX_CONTEXTS) return;
  // A new renderer would stay blank until the program had finished its frame.
  if (next.modes.synchronizedOutputMode) return updateAfter(NEXT_DELAY_MS);
  try {
    shown.set(next, start(next, onLost));
    updateAfter(NEXT_DELAY_MS);
  } catch (error) {
    console.warn('A terminal got no WebGL context.', error);
    onLost();
  }
}

function stopAll(): void {
  for (const [xterm, webgl] of shown) {
    webgl?.dispose();
    shown.set(xterm, null);
  }
}

/** A reset of the GPU takes every context, and may leave Chromium with another device. */
function onLost(): void {
  const at = performance.now();
  const isRepeat = at - loss.at < loss.waitMs + RETRY.forgetAfterMs;
  loss = { isWaiting: true, at, waitMs: isRepeat ? loss.waitMs * RETRY.factor : RETRY.firstMs };
  device = undefined;
  stopAll();
  report();
  setTimeout(() => {
    loss.isWaiting = false;
    updateAfter(0);
  }, loss.waitMs);
}

function report(): void {
  const webgl = [...shown].flatMap(([xterm, renderer]) => (renderer && paneOf(xterm)) ?? []);
  const overLimit = Math.max(0, shown.size - MAX_CONTEXTS);
  sendToMain({
    type: 'rendering',
    report: { domReason: domReason(), device: device?.name ?? null, webgl, overLimit },
  });
}

function paneOf({ element }: Terminal): string | undefined {
  return element?.closest<HTMLElement>('[data-terminal]')?.dataset.terminal;
}
