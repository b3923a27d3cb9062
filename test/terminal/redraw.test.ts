// Resizes that come faster than a line editor redraws. reflow.test.ts has the real editors, at their own pace.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newMirror, newScreen } from '../keeper/screens';

const PROMPT = 'ready$ ';
const up = (rows: number) => (rows ? `\x1b[${rows}A` : '');

/** Where an editor has left the cursor, and the last row of its line, at some width. */
interface Layout {
  row: number;
  column: number;
  lastRow: number;
}
type Editor = (line: string, old: Layout, next: Layout) => string[];

const toCursor = ({ row, column, lastRow }: Layout) =>
  `\r${up(lastRow - row)}${column ? `\x1b[${column}C` : ''}`;

/** Each one's separate writes for a redraw, after those of bash 5.2, zsh 5.9, fish 3.6 and Node.js 20. */
const EDITORS: Record<string, Editor> = {
  bash: (line, old, next) => [
    ...Array(old.lastRow - old.row).fill('\r\r\n'),
    `\r\x1b[K\r${'\x1b[A\x1b[K\r'.repeat(old.lastRow)}${PROMPT}${line}${toCursor(next)}`,
  ],
  zsh: (line, old, next) => {
    const freed = Math.max(0, old.lastRow - next.lastRow);
    return [
      `${up(old.row)}\r\r\x1b[0m\x1b[J${PROMPT}`,
      `${line}${'\r\r\n\x1b[K'.repeat(freed)}${up(freed)}${toCursor(next)}`,
    ];
  },
  fish: (line, old, next) => [
    '\x1b]0;~\x07\x1b[30m\x1b(B\x1b[m\r\r',
    `${'\x1b[A'.repeat(old.row)}${PROMPT}\x1b[36m${line}\x1b[m\x1b[J${toCursor(next)}`,
  ],
  node: (line, old, next) => [up(old.row), '\x1b[1G', '\x1b[0J', PROMPT + line, toCursor(next)],
};

/** A keeper's screen, and a window's copy that gets the same corrected output. */
function newPane(start: string) {
  const [{ screen }, viewer] = [newScreen(110, 24, 1000), newMirror(110, 24, 1000)];
  viewer.write(screen.snapshot());
  const pane = {
    screen,
    viewer,
    resize(cols: number) {
      screen.resize({ cols, rows: 24 });
      viewer.terminal.resize(cols, 24);
    },
    /** Returns what was passed on. */
    receive(text: string) {
      let passed = '';
      screen.promptRedraw.adjust(text, (adjusted) => {
        for (const each of [screen, viewer]) each.write(adjusted);
        passed += adjusted;
      });
      return passed;
    },
  };
  pane.receive(start);
  return pane;
}

test.each(Object.keys(EDITORS))(
  '%s leaves one prompt and all the output, however late it redraws',
  (name) => {
    const step = fc.record({
      cols: fc.integer({ min: 5, max: 109 }),
      isNoticed: fc.boolean(),
      writesRead: fc.nat(6),
      areJoined: fc.boolean(),
    });
    const anySteps = fc.array(step, { minLength: 1, maxLength: 8 });
    fc.assert(
      fc.property(fc.nat(40), fc.nat(60), fc.nat(60), anySteps, (linesAbove, length, left, steps) => {
        const above = Array.from({ length: linesAbove }, (_, line) => `output ${line} of a command\n`).join(
          '',
        );
        const line = '0123456789'.repeat(6).slice(0, length);
        const end = PROMPT.length + length;
        const cursor = end - Math.min(left, length);
        const layout = (cols: number) => ({
          row: Math.floor(cursor / cols),
          column: cursor % cols,
          lastRow: Math.floor(end / cols),
        });
        // Editors differ in how they force a wrap at the very end of a row.
        fc.pre(steps.every(({ cols }) => end % cols !== 0));
        const modes = name === 'node' ? '' : '\x1b[?2004h';
        const pane = newPane(above.replaceAll('\n', '\r\n') + modes + PROMPT + line + toCursor(layout(110)));

        let believed = 110;
        const unread: string[] = [];
        const last = { cols: 111, isNoticed: true, writesRead: Infinity, areJoined: false };
        for (const { cols, isNoticed, writesRead, areJoined } of [...steps, last]) {
          const hasChanged = cols !== pane.screen.size.cols;
          pane.resize(cols);
          if (isNoticed && hasChanged) {
            unread.push(...EDITORS[name](line, layout(believed), layout(cols)));
            believed = cols;
          }
          const read = unread.splice(0, writesRead);
          for (const text of areJoined ? [read.join('')] : read) if (text) pane.receive(text);
        }

        expect(pane.screen.read()).toBe((above + PROMPT + line).trimEnd());
        const lateViewer = newMirror(111, 24, 1000);
        lateViewer.write(pane.screen.snapshot());
        expect(pane.viewer.describe()).toEqual(lateViewer.describe());
      }),
      { seed: 1, numRuns: Number(process.env.RUNS ?? 150) },
    );
  },
);

test('a redraw that bash breaks at a line end is still one redraw', () => {
  const pane = newPane(`above\r\n\x1b[?2004h${PROMPT}: 0123456789`);
  pane.resize(7);
  pane.receive(`\r\x1b[K\r${PROMPT}:\r\n`);
  pane.resize(40);
  pane.receive('\r 0123456789');
  pane.receive(`\r\x1b[K\r${'\x1b[A\x1b[K\r'.repeat(3)}${PROMPT}: 0123456789`);
  expect(pane.screen.read()).toBe(`above\n${PROMPT}: 0123456789`);
});

test.each([
  ['the same line, printed again and again', ['\r\x1b[Ktick\r\n', '\r\x1b[Ktick\r\n', '\r\x1b[Ktick\r\n']],
  ['a frame that leaves a line behind', ['\rbox kept\r\nbox\r\n', '\x1b[A\r\x1b[Jbox\r\n']],
  ['progress on several rows', ['\x1b[A\rsecond 10%\x1b[B', '\x1b[2A\r\x1b[Kfirst 20%\x1b[2B']],
  ['a frame that ends with the cursor above it', ['\rstatus', '\x1b[2A\x1b[3C\x1b[?25h']],
  ['a screen that is drawn with absolute moves', ['\rstatus', '\x1b[9;1Hfooter\x1b[8A']],
])('after several resizes, this passes unchanged: %s', (_name, writes) => {
  const pane = newPane('first\r\nsecond\r\n');
  for (const cols of [100, 90, 80, 70]) pane.resize(cols);
  for (const text of writes) expect(pane.receive(text)).toBe(text);
});

test('a key that happens to be the start of the prompt is not taken for a redraw', () => {
  const line = 'x'.repeat(20);
  const pane = newPane(`\x1b[?2004h${PROMPT}${line}`);
  for (const cols of [30, 20]) pane.resize(cols);
  pane.receive(`\r\x1b[K${PROMPT}${line}`);
  pane.screen.promptRedraw.beforeInput();
  for (const text of ['\b\x1b[K', 'r']) pane.receive(text);
  expect(pane.screen.read()).toBe(`${PROMPT}${line.slice(1)}r`);
});
