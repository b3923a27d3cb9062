/** One row of the table. */
export interface Figure {
  name: string;
  value: number;
  unit: string;
  /** What the same work cost something else, in the same run. */
  baseline?: { name: string; value: number };
  /** Without a target the figure is informational. */
  target?: Target;
}

export interface Target {
  text: string;
  isMet(figure: Figure): boolean;
}

/** The figure over its baseline. NaN without one, which meets no target. */
function ratio({ value, baseline }: Figure): number {
  return value / (baseline?.value ?? NaN);
}

export const atMost = (limit: number): Target => ({
  text: `at most ${limit}`,
  isMet: ({ value }) => value <= limit,
});

export const atLeast = (limit: number): Target => ({
  text: `at least ${limit}`,
  isMet: ({ value }) => value >= limit,
});

export const under = (limit: number): Target => ({
  text: `under ${limit}`,
  isMet: ({ value }) => value < limit,
});

export const atMostTimes = (factor: number): Target => ({
  text: `at most ${factor}x`,
  isMet: (figure) => ratio(figure) <= factor,
});

export const timesFaster = (factor: number): Target => ({
  text: `${factor}x faster`,
  isMet: (figure) => ratio(figure) <= 1 / factor,
});

export function missesTarget(figure: Figure): boolean {
  return figure.target !== undefined && !figure.target.isMet(figure);
}

export function formatTable(figures: Figure[]): string {
  const rows = [['Figure', 'Measured', 'Baseline', 'Ratio', 'Target', 'Result'], ...figures.map(toRow)];
  const width = (column: number) => Math.max(...rows.map((row) => row[column]!.length));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(width(column)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

function toRow(figure: Figure): string[] {
  const { name, value, unit, baseline, target } = figure;
  const amount = (number: number) =>
    `${Number(number.toFixed(number >= 100 ? 0 : number >= 10 ? 1 : 2))} ${unit}`.trimEnd();
  return [
    name,
    amount(value),
    baseline ? `${amount(baseline.value)}, ${baseline.name}` : '',
    baseline?.value ? `${ratio(figure).toFixed(2)}x` : '',
    target?.text ?? '',
    target ? (missesTarget(figure) ? 'SHORT' : 'pass') : '',
  ];
}
