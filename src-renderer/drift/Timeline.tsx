import { scaleTime } from 'd3-scale';
import { ZoomOut } from 'lucide-react';
import { memo, useMemo, useState, type PointerEvent, type ReactNode } from 'react';
import { DRIFT_KINDS } from '../../src-main/model/drift';
import { LABELS } from '../../src-main/model/drift-text';
import { clamp } from '../../src-main/model/geometry';
import { counted } from '../../src-main/shared/counted';
import { shortTime, tickLabel } from '../ui/time';
import { filterBy, selectRow } from './dashboard';
import { COLUMNS, cellOf, marksOf, rowNear, fractionOf, type TimelineMark } from './marks';
import { toggled, type DriftFilters, type DriftRow, type FilteredRows, type TimeSpan } from './rows';
import './timeline.css';

/** A drag narrower than this fraction of the timeline is a click. */
const MIN_BRUSH = 0.01;
const MIN_ZOOM_MS = 2000;

interface Props {
  filtered: FilteredRows;
  span: TimeSpan;
  filters: DriftFilters;
  selected: DriftRow | undefined;
}

/** One lane for each kind. Click a mark to select its record, or drag across the lanes to zoom in. */
export function Timeline({ filtered: { rows, kinds }, span, filters, selected }: Props): ReactNode {
  const marks = useMemo(() => marksOf(rows, span), [rows, span]);
  const [brush, setBrush] = useState<TimeSpan | null>(null);
  const scale = scaleTime([span.from, span.to], [0, 1]);
  const ticks = scale.ticks(4).filter((tick) => scale(tick) > 0.06 && scale(tick) < 0.94);
  const cell = selected && cellOf(selected, span);

  function pointIn({ currentTarget, clientX, clientY }: PointerEvent): { fraction: number; lane: number } {
    const { x, y, width, height } = currentTarget.getBoundingClientRect();
    return {
      fraction: clamp((clientX - x) / width, 0, 1),
      lane: Math.floor(((clientY - y) / height) * DRIFT_KINDS.length),
    };
  }

  function press(event: PointerEvent): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const { fraction } = pointIn(event);
    setBrush({ from: fraction, to: fraction });
  }

  function release(event: PointerEvent): void {
    if (!brush) return;
    const { fraction, lane } = pointIn(event);
    if (Math.abs(fraction - brush.from) < MIN_BRUSH) return selectRow(rowNear(rows, span, lane, fraction));
    const from = scale.invert(Math.min(fraction, brush.from)).getTime();
    const to = scale.invert(Math.max(fraction, brush.from)).getTime();
    filterBy({ span: { from, to: Math.max(to, from + MIN_ZOOM_MS) } });
  }

  return (
    <section className="timeline" aria-label="Timeline">
      <div className="timeline-kinds" role="group" aria-label="Filter by kind">
        {DRIFT_KINDS.map((kind) => (
          <button
            key={kind}
            type="button"
            title={kind}
            data-empty={!kinds[kind]}
            aria-pressed={filters.kinds.includes(kind)}
            onClick={() => filterBy({ kinds: toggled(filters.kinds, kind) })}
          >
            {LABELS[kind]} <span>{kinds[kind]?.toLocaleString()}</span>
          </button>
        ))}
      </div>
      <div
        className="timeline-lanes"
        role="img"
        aria-label={`${counted(rows.length, 'record')} from ${shortTime(span.from)} to ${shortTime(span.to)}`}
        title="Click a mark to select it. Drag across to zoom in."
        onPointerDown={press}
        onPointerMove={(event) => brush && setBrush({ ...brush, to: pointIn(event).fraction })}
        onPointerUp={release}
        onLostPointerCapture={() => setBrush(null)}
      >
        {ticks.map((tick) => (
          <i key={+tick} className="timeline-rule" style={{ left: percent(fractionOf(+tick, span)) }} />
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
        {brush && (
          <i
            className="timeline-brush"
            style={{
              left: percent(Math.min(brush.from, brush.to)),
              width: percent(Math.abs(brush.to - brush.from)),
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
          <span key={+tick} style={{ left: percent(fractionOf(+tick, span)) }}>
            {tickLabel(tick)}
          </span>
        ))}
      </div>
    </section>
  );
}

function percent(fraction: number): string {
  return `${fraction * 100}%`;
}

/** A mark's height shows its count, relative to the largest in view. */
const Marks = memo(function Marks({ marks }: { marks: TimelineMark[] }): ReactNode {
  const most = Math.max(4, ...marks.map(({ count }) => count));
  return (
    <svg viewBox={`0 0 ${COLUMNS} ${DRIFT_KINDS.length}`} preserveAspectRatio="none">
      {marks.map(({ lane, column, severity, count }) => {
        const height = 0.42 + (0.44 * (count - 1)) / (most - 1);
        const box = { x: column + 0.1, y: lane + (1 - height) / 2, width: 0.8, height };
        return <rect key={`${lane} ${column}`} {...box} rx={0.25} ry={0.08} data-severity={severity} />;
      })}
    </svg>
  );
});
