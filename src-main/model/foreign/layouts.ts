import { fitToMonitors, type NamedLayout } from '../named-layout';
import { find } from '../queries';
import type { Step } from '../step';
import { moveAttached } from './placing';
import { shownAttached } from './queries';

/** Each of the layout's places takes a window of that application which is attached to that task. */
export function placeAttachedInLayout(step: Step, layout: NamedLayout<unknown>): void {
  const { state } = step;
  const { attached: planned = [], windows } = layout;
  const places = fitToMonitors({ ...layout, windows: [...windows, ...planned] }, state.monitors);
  const free = new Set(shownAttached(state));
  planned.forEach(({ task, app }, index) => {
    const place = places[windows.length + index];
    const match = [...free].find(
      (each) =>
        find(state.tasks, each.task)?.name === task && state.foreign.windows[each.nativeId]?.app === app,
    );
    if (match && place && free.delete(match)) moveAttached(step, match, place.bounds, place.maximised);
  });
}
