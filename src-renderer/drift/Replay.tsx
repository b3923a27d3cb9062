import { useMemo, type CSSProperties, type ReactNode } from 'react';
import { inReadingOrder } from '../../src-main/model/arrange';
import { centreOf, contains, type Rect } from '../../src-main/model/geometry';
import { monitorOf } from '../../src-main/model/monitors';
import { describeCause } from '../../src-main/model/move-text';
import { canBePutBack, placesAfter, type Move, type Place } from '../../src-main/model/moves';
import { find } from '../../src-main/model/queries';
import type { Monitor } from '../../src-main/model/state';
import { useSharedState } from '../host/shared-state';
import { taskColour } from '../ui/task-colour';
import { shortTime } from '../ui/time';
import { MapArea } from '../windows/MapArea';
import { percentBox, unionOf } from '../windows/projection';
import { selectMove } from './moves';
import type { NameOf } from './names';

interface Props {
  all: Move[];
  /** The slider's stops. `move` is the one at `index`. */
  listed: Move[];
  index: number;
  move: Move;
  nameOf: NameOf;
}

function coveredBy({ bounds, fills }: Place, monitors: Monitor[]): Rect {
  return fills ? monitorOf(monitors, bounds)[fills === 'maximised' ? 'workArea' : 'bounds'] : bounds;
}

/** The whole map just after one move, with an outline where each of its windows had been. */
export function Replay({ all, listed, index, move, nameOf }: Props): ReactNode {
  const tasks = useSharedState((state) => state.tasks);
  const places = useMemo(() => placesAfter(all, all.indexOf(move)), [all, move]);
  // One scale for the whole past, so that nothing shifts under the slider.
  const extent = useMemo(
    () => unionOf(all.flatMap(({ monitors }) => monitors.map(({ bounds }) => bounds))),
    [all],
  );
  const { monitors, monitorsBefore = monitors } = move;
  const unplugged = monitorsBefore.filter((old) =>
    monitors.every(({ id, bounds }) => id !== old.id && !contains(bounds, centreOf(old.bounds))),
  );
  const when = shortTime(Date.parse(move.at));
  const isNewest = index === listed.length - 1;
  return (
    <section className="replay" aria-label="Replay">
      <div className="replay-map" role="img" aria-label={`The windows at ${when}`}>
        <MapArea extent={extent}>
          {inReadingOrder(monitors).map(({ id, bounds }, number) => (
            <div key={id} className="map-monitor" style={percentBox(extent, bounds)}>
              <p>Monitor {number + 1}</p>
            </div>
          ))}
          {unplugged.map(({ id, bounds }) => (
            <div key={id} className="replay-unplugged" style={percentBox(extent, bounds)}>
              Unplugged
            </div>
          ))}
          {move.windows.filter(canBePutBack).map(({ window, from }) => (
            <div
              key={window}
              className="replay-former"
              style={percentBox(extent, coveredBy(from, monitorsBefore))}
            />
          ))}
          {[...places]
            .map(([window, { place, task, foreign }], layer) => {
              const owner = find(tasks, task);
              const style = {
                ...percentBox(extent, coveredBy(place, monitors)),
                zIndex: layer + 1,
                '--tint': owner ? taskColour(owner) : 'var(--text-dim)',
              };
              return (
                <div
                  key={window}
                  className="replay-window"
                  data-window={window}
                  data-moved={move.windows.some((each) => each.window === window)}
                  style={style as CSSProperties}
                >
                  {nameOf({ window, task, foreign })}
                </div>
              );
            })
            // An element that changed its order would not glide to its new place.
            .sort((a, b) => String(a.key).localeCompare(String(b.key)))}
        </MapArea>
      </div>
      <div className="replay-controls">
        <input
          type="range"
          aria-label="Replay the past"
          aria-valuetext={`${when}, ${describeCause(move)}`}
          max={listed.length - 1}
          value={index}
          onChange={({ target: { valueAsNumber: to } }) =>
            selectMove(to < listed.length - 1 ? listed[to] : undefined)
          }
        />
        <time dateTime={move.at}>{when}</time>
        <button type="button" className="view-chip" disabled={isNewest} onClick={() => selectMove(undefined)}>
          Latest
        </button>
      </div>
    </section>
  );
}
