// A frame's lifecycle: created hidden, ready, shown, opened, painted. A spare stops at ready until it is promoted.
// The reports of these steps may come in any order, twice or never, and may name a frame that is gone.
import { OVERLAY_WINDOW } from '../chrome';
import type { Rect } from '../geometry';
import { find, frameOf, isOutOfView, sparesOf, windowInFrame, type SharedState } from '../queries';
import type { Frame, FrameId, PromotionStep, State, Window } from '../state';
import { emit, log, scheduleObservation, generateId, type Step } from '../step';
import {
  PLACEMENT_TIMEOUT_MS,
  boundsForNewWindow,
  expectInPlace,
  place,
  restoreMode,
  sendPlacement,
} from './placing';

/** Long enough for the window that was just shown to have the renderer to itself. */
const REFILL_DELAY_MS = 150;

function createFrame(step: Step, bounds: Rect, overlay: boolean): Frame {
  const id = generateId(step, 'f', step.state.frames);
  const frame: Frame = {
    id,
    window: null,
    overlay,
    nativeId: null,
    waitingSince: step.now,
    ready: false,
    shownAt: null,
    opened: false,
    painted: false,
    established: false,
    takesFocus: false,
    promotion: null,
    request: null,
    lastObserved: null,
  };
  step.state.frames[id] = frame;
  emit(step, { kind: 'createFrame', frame: id, bounds: { ...bounds }, overlay });
  scheduleObservation(step, PLACEMENT_TIMEOUT_MS);
  return frame;
}

export function nextSpare(state: SharedState, overlay = false): Frame | undefined {
  return sparesOf(state, overlay).find(
    ({ ready, lastObserved: observed }) => ready && (!observed || (observed.exists && observed.hasContent)),
  );
}

/** Gives a window a spare frame, or a cold one when there is none or `cold` is set. */
export function assignFrame(step: Step, window: Window, options: { focus: boolean; cold?: boolean }): void {
  const spare = options.cold ? undefined : nextSpare(step.state, window.overlay);
  const frame = spare ?? createFrame(step, window.bounds, window.overlay);
  window.frame = frame.id;
  frame.window = window.id;
  frame.takesFocus = options.focus;
  if (!spare) return;
  frame.promotion = { startedAt: step.now, steps: {} };
  step.state.pool.justPromoted.push(frame.id);
  show(step, frame, window);
}

function show(step: Step, frame: Frame, window: Window): void {
  const { bounds, maximised } = window;
  frame.shownAt = step.now;
  expectInPlace(step, frame, false);
  restoreMode(step, frame, window, frame.takesFocus);
  const promoting = frame.promotion !== null;
  emit(step, {
    kind: 'showFrame',
    frame: frame.id,
    bounds: { ...bounds },
    maximised,
    focus: frame.takesFocus,
    promoting,
  });
  scheduleObservation(step, PLACEMENT_TIMEOUT_MS);
}

export function showAgain(step: Step, window: Window): void {
  const frame = frameOf(step.state, window);
  frame.shownAt = step.now;
  emit(step, { kind: 'showFrameAgain', frame: frame.id });
  // A window manager places a window afresh each time that it is mapped.
  place(step, window, window.bounds, false);
  restoreMode(step, frame, window);
  // Showing it again hides it first, which loses focus.
  if (step.state.focus.window === window.id && frame.lastObserved?.mapped)
    emit(step, { kind: 'focusFrame', frame: frame.id });
}

export function discardFrame(step: Step, id: FrameId): void {
  clearJustPromoted(step.state, id);
  delete step.state.frames[id];
  emit(step, { kind: 'destroyFrame', frame: id });
}

/** The new frame takes focus if the old one had it, or was about to get it and no other program has it. */
export function replaceFrame(step: Step, window: Window, options: { cold: boolean }): void {
  const { focus, frames } = step.state;
  const old = frames[window.frame];
  const hadFocus = focus.window === window.id;
  const wasTakingFocus = old?.takesFocus === true && !old.established && focus.window !== null;
  if (hadFocus) focus.window = null;
  discardFrame(step, window.frame);
  assignFrame(step, window, { ...options, focus: hadFocus || wasTakingFocus });
}

function clearJustPromoted({ pool }: State, frame: FrameId): boolean {
  const index = pool.justPromoted.indexOf(frame);
  if (index >= 0) pool.justPromoted.splice(index, 1);
  return index >= 0;
}

/** Returns true the first time that this step of a promotion is reported. */
function recordPromotionStep(step: Step, frame: Frame, reached: PromotionStep): boolean {
  const { promotion } = frame;
  if (!promotion || reached in promotion.steps) return false;
  promotion.steps[reached] = Math.round((step.now - promotion.startedAt) * 10) / 10;
  if (Object.keys(promotion.steps).length === 4) {
    log(step, 'window.promoted', { window: frame.window, steps: { ...promotion.steps } });
  }
  return true;
}

function logReport(step: Step, type: string, frame: Frame, more = {}): void {
  log(step, type, { window: frame.window, label: frame.window, hwnd: frame.nativeId, ...more });
}

function missingSpares(state: State): boolean[] {
  const wanted = (overlay: boolean, count: number): boolean[] =>
    Array<boolean>(Math.max(0, count - sparesOf(state, overlay).length)).fill(overlay);
  return [...wanted(false, state.pool.size), ...wanted(true, Math.min(1, state.pool.size))];
}

/** Creating a window blocks the shared renderer, so it waits until no drag or first paint is in progress. */
function mayRefill(state: State): boolean {
  const isOpening = (frame: Frame): boolean => frame.window !== null && !frame.painted && !isOutOfView(frame);
  return state.phase === 'running' && !state.drag && !Object.values(state.frames).some(isOpening);
}

export function scheduleRefill(step: Step, state: State): void {
  if (state.pool.refillDue || !mayRefill(state) || missingSpares(state).length === 0) return;
  step.state.pool.refillDue = true;
  emit(step, { kind: 'refillPool', afterMs: REFILL_DELAY_MS });
}

interface Report {
  frame: FrameId;
}

export const frameActions = {
  refillPool(step: Step): void {
    step.state.pool.refillDue = false;
    if (!mayRefill(step.state)) return;
    const bounds = boundsForNewWindow(step.state);
    for (const overlay of missingSpares(step.state)) {
      createFrame(step, overlay ? { ...bounds, ...OVERLAY_WINDOW } : bounds, overlay);
    }
  },

  resizePool(step: Step, { size }: { size: number }): void {
    step.state.pool.size = size;
    for (const spare of sparesOf(step.state).slice(size)) discardFrame(step, spare.id);
  },

  frameReady(step: Step, report: Report & { nativeId: number }): void {
    const frame = find(step.state.frames, report.frame);
    if (!frame || frame.ready) return;
    frame.ready = true;
    frame.nativeId = report.nativeId;
    for (const other of Object.values(step.state.frames)) if (!other.ready) other.waitingSince = step.now;
    const window = windowInFrame(step.state, frame.id);
    if (window) show(step, frame, window);
    else scheduleObservation(step, 0);
  },

  poolWindowRemoved(step: Step, report: Report): void {
    const frame = find(step.state.frames, report.frame);
    if (frame && recordPromotionStep(step, frame, 'removed'))
      logReport(step, 'ReportPoolWindowRemoved', frame);
  },

  poolWindowPromoted(step: Step, report: Report): void {
    const frame = find(step.state.frames, report.frame);
    if (frame && recordPromotionStep(step, frame, 'promoted'))
      logReport(step, 'ReportPoolWindowPromoted', frame);
  },

  windowOpened(step: Step, report: Report): void {
    const frame = find(step.state.frames, report.frame);
    if (!frame || frame.shownAt === null || frame.opened) return;
    frame.opened = true;
    logReport(step, 'ReportWindowOpened', frame, { just_promoted: clearJustPromoted(step.state, frame.id) });
    recordPromotionStep(step, frame, 'opened');
  },

  windowPainted(step: Step, report: Report): void {
    const frame = find(step.state.frames, report.frame);
    if (!frame || frame.shownAt === null || frame.painted) return;
    frame.painted = true;
    recordPromotionStep(step, frame, 'painted');
    // A window manager may have pulled it onto one monitor as it appeared, and the pointer may be at rest.
    const carrier = find(step.state.windows, step.state.drag?.carrier);
    if (carrier?.frame === frame.id) sendPlacement(step, carrier);
    scheduleObservation(step, 0);
  },
};
