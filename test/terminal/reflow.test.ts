// What becomes of the cursor's line when a terminal is resized.
import fc from 'fast-check';
import { beforeAll, expect, test, vi } from 'vitest';
import { newMirror, newScreen } from '../keeper/screens';
import { buildKeeper, newHome } from '../keeper/support';

beforeAll(buildKeeper);

test('a waiting question keeps its text and its cursor through any widths, in the keeper and in a viewer', () => {
  const anyText = fc.string({ unit: fc.constantFrom('a', 'b', '漢', '?'), maxLength: 60, size: 'max' });
  const anyWidths = fc.array(fc.integer({ min: 7, max: 130 }), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(fc.nat(30), anyText, anyWidths, (linesAbove, text, widths) => {
      const before = `${'an earlier line\r\n'.repeat(linesAbove)}${text}[y/N] `;
      const [{ screen }, viewer] = [newScreen(80, 24, 1000), newMirror(80, 24, 1000)];
      screen.write(before);
      viewer.write(screen.snapshot());
      for (const cols of widths) {
        screen.resize({ cols, rows: 24 });
        viewer.terminal.resize(cols, 24);
      }
      for (const each of [screen, viewer]) each.write('yes\r\nnext');
      expect(screen.read()).toBe(`${before.replaceAll('\r', '')}yes\nnext`);
      const lateViewer = newMirror(widths.at(-1)!, 24, 1000);
      lateViewer.write(screen.snapshot());
      expect(viewer.describe()).toEqual(lateViewer.describe());
    }),
    { seed: 1, numRuns: Number(process.env.RUNS ?? 200) },
  );
});

test.each([
  ['bash', 'exec bash --norc'],
  ['bash without bracketed paste', 'INPUTRC=<(echo set enable-bracketed-paste off) exec bash --norc'],
  ['zsh', 'exec zsh -f'],
  [
    'fish',
    // Without that folder it would first read every manual page.
    String.raw`mkdir -p .local/share/fish/generated_completions; exec fish -C 'function fish_prompt; printf \$\ ; end; set fish_greeting; set fish_color_param cyan'`,
    // It draws the line a second time, in colour. A resize between the two would garble it in any terminal.
    '\x1b[36m0123',
  ],
  [
    'node',
    `ELECTRON_RUN_AS_NODE=1 exec '${process.execPath}' -e 'readline.createInterface({ input: process.stdin, output: process.stdout, prompt: "$ " }).prompt()'`,
  ],
])('%s leaves one copy of a long line, and the text above it', async (_name, start, lastDrawn = '6789') => {
  const { connect, spec, folder } = newHome();
  const { keeper } = await connect();
  const line = `: ${'0123456789'.repeat(11)}`;
  await keeper.spawn(spec('a', `export HOME=${folder} PS1='$ '; echo above; ${start}`, { cols: 130 }));
  await vi.waitUntil(async () => (await keeper.read('a')).endsWith('$'), 20_000);

  let [output, isAttached] = ['', false];
  const viewer = keeper.openViewer((event: any) => {
    isAttached = true;
    if (event.type === 'output') output += event.parts.filter((part) => typeof part === 'string').join('');
    viewer.post({ type: 'ack', pane: 'a', receipt: event.receipt });
  });
  viewer.post({ type: 'attach', pane: 'a', ticket: 1, size: null, from: null });
  await vi.waitUntil(() => isAttached, 20_000);
  await keeper.send('a', line);
  await expect.poll(() => keeper.read('a'), { timeout: 20_000 }).toBe(`above\n$ ${line}`);
  await vi.waitUntil(() => output.includes(lastDrawn), 20_000);

  for (const cols of [61, 40, 130, 50, 100]) {
    output = '';
    viewer.post({ type: 'resize', pane: 'a', size: { cols, rows: 24 } });
    await vi.waitUntil(() => output.includes('6789'), 20_000);
    await expect
      .poll(async () => (await keeper.read('a')).replaceAll('\n', ''), { timeout: 20_000 })
      .toBe(`above$ ${line}`);
  }
});
