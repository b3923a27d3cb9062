// Converts between the probe's view of other programs' windows, in pixels, and the model's, in DIPs.
import { screen } from 'electron';
import type { ForeignProbe, NativeForeignWindow, PixelRect } from '../../../native';
import type { ForeignEffect, ForeignObservation, ForeignWindow } from '../../model/foreign/state';
import type { Rect, Size } from '../../model/geometry';
import type { Monitor } from '../../model/state';
import { toDips } from './readings';

export function observeForeign(
  probe: ForeignProbe,
  own: ReadonlySet<number>,
  foreground: number | null,
  monitors: Monitor[],
): ForeignObservation {
  // Our dialogs and menus are not frames, but they have our pid.
  const windows = probe
    .list(own)
    .flatMap((window) => (window.pid === process.pid ? [] : inDips(window, monitors)));
  const owner = foreground && probe.ownerOf(foreground);
  return { windows, focused: windows.some(({ nativeId }) => nativeId === owner) ? owner : null };
}

function inDips(window: NativeForeignWindow, monitors: Monitor[]): ForeignWindow {
  const { id: nativeId, pid, app, title, mark, maximised, fullscreen, minimum, maximum, step } = window;
  const bounds = toDips(window.bounds, monitors);
  const scale = window.bounds.width / bounds.width || 1;
  const size = ({ width, height }: Size): Size => ({
    width: Math.ceil(width / scale),
    height: Math.ceil(height / scale),
  });
  return {
    ...{ nativeId, pid, mark, bounds, maximised, fullscreen },
    ...{ app: asText(app), title: asText(title) },
    shown: window.mapped && !window.minimised && window.onCurrentDesktop,
    ...{ minimum: size(minimum), maximum: maximum && size(maximum), step: size(step) },
  };
}

/** A title may be printed in a terminal, where control characters would act. */
function asText(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, ' ').trim();
}

function toPixels(dips: Rect, monitors: Monitor[]): PixelRect {
  if (process.platform === 'win32') return screen.dipToScreenRect(null, dips);
  const scale = monitors.find((monitor) => monitor.primary)?.scale ?? 1;
  const pixels = (length: number): number => Math.round(length * scale);
  return { x: pixels(dips.x), y: pixels(dips.y), width: pixels(dips.width), height: pixels(dips.height) };
}

export function runForeignEffect(probe: ForeignProbe, effect: ForeignEffect, monitors: Monitor[]): void {
  switch (effect.kind) {
    case 'markForeign':
      return probe.mark(effect.nativeId, effect.mark);
    case 'placeForeign':
      return probe.move(effect.nativeId, effect.mark, toPixels(effect.bounds, monitors), effect.maximised);
    case 'raiseForeign':
      return probe.raise(effect.nativeId, effect.mark);
    case 'focusForeign':
      return probe.activate(effect.nativeId);
  }
}
