// Random actions and observations for other programs' windows. Three native ids, so that they collide.
import type { FocusRequest } from '../../../src-main/model/actions/focus';
import { attachmentOf } from '../../../src-main/model/foreign/queries';
import type { ForeignWindow } from '../../../src-main/model/foreign/state';
import type { Rect } from '../../../src-main/model/geometry';
import type { State } from '../../../src-main/model/state';
import type { Clock } from './clock';

const IDS = [901, 902, 903];

export function foreignWindow(
  nativeId: number,
  bounds: Rect,
  more: Partial<ForeignWindow> = {},
): ForeignWindow {
  return {
    ...{ nativeId, bounds, pid: 77, app: 'Editor', title: 'secret plans', mark: 0 },
    ...{ shown: true, maximised: false, fullscreen: false },
    ...{ minimum: { width: 20, height: 20 }, maximum: null, step: { width: 1, height: 1 } },
    ...more,
  };
}

export function foreignObservation(state: State, dice: Clock, bounds: () => Rect) {
  const usually = () => dice.chance(0.85);
  const windows = IDS.filter(usually).map((id) => {
    const attached = usually() ? attachmentOf(state, id) : undefined;
    const flags = { mark: attached?.mark ?? 0, shown: usually(), maximised: !usually() };
    return foreignWindow(id, (usually() && attached?.bounds) || bounds(), flags);
  });
  return { windows, focused: dice.pick([null, ...windows.map(({ nativeId }) => nativeId)]) };
}

interface Any {
  dice: Clock;
  task(): string;
  bounds(): Rect;
  focusRequest(): FocusRequest;
}

export const foreignMakers = {
  attachWindow: (any: Any) => ({ nativeId: any.dice.pick(IDS), task: any.task() }),
  detachWindow: (any: Any) => ({ nativeId: any.dice.pick(IDS) }),
  offerWindow: (any: Any) => ({ nativeId: any.dice.pick(IDS), task: any.dice.pick([null, any.task()]) }),
  moveAttachedWindow: (any: Any) => ({ nativeId: any.dice.pick(IDS), bounds: any.bounds() }),
  focusForeignWindow: (any: Any) => ({ nativeId: any.dice.pick(IDS), focusRequest: any.focusRequest() }),
};
