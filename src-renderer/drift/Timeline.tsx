import { scaleTime } from 'd3-scale';
import { ZoomOut } from 'lucide-react';
import { memo, useMemo, useState, type PointerEvent, type ReactNode } from 'react';
import { DRIFT_KINDS } from '../../src-main/model/drift';
import { MEANINGS } from '../../src-main/model/drift-text';
import { clamp } from '../../src-main/model/geometry';
import { counted } from '../../src-main/shared/counted';
import { shortTime, tickLabel } from '../ui/time';
import { filterBy, select } from './dashboard';
import { COLUMNS, cellOf, marksOf, rowNear, shareOf, type Mark } from './marks';
import { toggled, type Filters, type Row, type Sifted, type Span } from './rows';
import './timeline.css';

/** A sweep narrower than this share of the timeline is a click. */
const LEAST_SWEEP = 0.01;
const DEEPEST_ZOOM_MS = 2000;

interface Props {
  sifted: Sifted;
  span: Span;
  filters: Filters;
  selected: Row | undefined;
}

/** One lane for each kind. Click a mark to select its record, or sweep across the lanes to zoom in. */
export function Timeline({ sifted: { rows, kinds }, span, filters, selected }: Props): ReactNode {
  const marks = useMemo(() => marksOf(rows, span), [rows, span]);
  const [sweep, setSweep] = useState<Span | null>(null);
  const scale = scaleTime([span.from, span.to], [0, 1]);
  const ticks = scale.ticks(4).filter((tick) => scale(tick) > 0.06 && scale(tick) < 0.94);
  const cell = selected && cellOf(selected, span);

  function pointIn({ currentTarget, clientX, clientY }: PointerEvent): { share: number; lane: number } {
    const { x, y, width, height } = currentTarget.getBoundingClientRect();
    return {
      share: clamp((clientX - x) / width, 0, 1),
      lane: Math.floor(((clientY - y) / height) * DRIFT_KINDS.length),
    };
  }

  function press(event: PointerEvent): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const { share } = pointIn(event);
    setSweep({ from: share, to: share });
  }

  function release(event: PointerEvent): void {
    if (!sweep) return;
    const { share, lane } = pointIn(event);
    if (Math.abs(share - sweep.from) < LEAST_SWEEP) return select(rowNear(rows, span, lane, share));
    const from = scale.invert(Math.min(share, sweep.from)).getTime();
    const to = scale.invert(Math.max(share, sweep.from)).getTime();
    filterBy({ span: { from, to: Math.max(to, from + DEEPEST_ZOOM_MS) } });
  }

  return (
    <section className="timeline" aria-label="Timeline">
      <div className="timeline-kinds" role="group" aria-label="Filter by kind">
        {DRIFT_KINDS.map((kind) => (
          <button
            key={kind}
            type="button"
            title={MEANINGS[kind]}
            data-empty={!kinds[kind]}
            aria-pressed={filters.kinds.includes(kind)}
            onClick={() => filterBy({ kinds: toggled(filters.kinds, kind) })}
          >
            {kind} <span>{kinds[kind]?.toLocaleString()}</span>
          </button>
        ))}
      </div>
      <div
        className="timeline-lanes"
        role="img"
        aria-label={`${counted(rows.length, 'record')} from ${shortTime(span.from)} to ${shortTime(span.to)}`}
        title="Click a mark to select it. Drag across to zoom in."
        onPointerDown={press}
        onPointerMove={(event) => sweep && setSweep({ ...sweep, to: pointIn(event).share })}
        onPointerUp={release}
        onLostPointerCapture={() => setSweep(null)}
      >
        {ticks.map((tick) => (
          <i key={+tick} className="timeline-rule" style={{ left: percent(shareOf(+tick, span)) }} />
        ))}
        <Marks marks={marks} />
        {cell && (
          <i
            className="timeline-cursor"
            style={{
              left: percent((cell.column + 0.5) / COLUMNS),
              top: percent((cell.lane + 0.5) / DRIFT_KINDS.length),
            }}
          />
        )}
        {sweep && (
          <i
            className="timeline-sweep"
            style={{
              left: percent(Math.min(sweep.from, sweep.to)),
              width: percent(Math.abs(sweep.to - sweep.from)),
            }}
          />
        )}
      </div>
      <div className="timeline-zoom">
        {filters.span && (
          <button type="button" onClick={() => filterBy({ span: null })}>
            <ZoomOut size={12} /> Zoom out
          </button>
        )}
      </div>
      <div className="timeline-axis" aria-hidden>
        {ticks.map((tick) => (
          <span key={+tick} style={{ left: percent(shareOf(+tick, span)) }}>
            {tickLabel(tick)}
          </span>
        ))}
      </div>
    </section>
  );
}

function percent(share: number): string {
  return `${share * 100}%`;
}

/** A mark grows with its count, against the busiest mark in view. */
const Marks = memo(function Marks({ marks }: { marks: Mark[] }): ReactNode {
  const most = Math.max(4, ...marks.map(({ count }) => count));
  return (
    <svg viewBox={`0 0 ${COLUMNS} ${DRIFT_KINDS.length}`} preserveAspectRatio="none">
      {marks.map(({ lane, column, severity, count }) => {
        const height = 0.42 + (0.44 * (count - 1)) / (most - 1);
        const place = { x: column + 0.1, y: lane + (1 - height) / 2, width: 0.8, height };
        return <rect key={`${lane} ${column}`} {...place} rx={0.25} ry={0.08} data-severity={severity} />;
      })}
    </svg>
  );
});
