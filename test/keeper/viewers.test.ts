import { beforeAll, describe, expect, test } from 'vitest';
import { eventually } from '../support/eventually';
import { buildKeeper, newHome } from './support';
import type { Keeper } from '../../src-main/keeper/port';
import type { Position, ViewerEvent } from '../../src-main/keeper/protocol';
import { newMirror } from './screens';

beforeAll(buildKeeper);

/** Does what the renderer does, for pane `a`. */
function watch(keeper: Keeper, { acks = true } = {}) {
  const mirror = newMirror(80, 24, 10_000);
  const events: ViewerEvent[] = [];
  const post = (type: string, rest = {}) => channel.post({ type, pane: 'a', ...rest });
  const channel = keeper.openViewer((message) => {
    const event = message as ViewerEvent;
    events.push(event);
    for (const part of event.type === 'history' ? [] : event.parts) {
      if (typeof part === 'string') mirror.write(part);
      else mirror.terminal.resize(part.cols, part.rows);
    }
    if (acks) post('ack', { receipt: event.receipt });
  });
  const attach = (from: Position | null = null) =>
    post('attach', { ticket: 1, size: { cols: 60, rows: 10 }, from });
  const { buffer } = mirror.terminal;
  const line = (y: number) => buffer.active.getLine(y)!.translateToString(true);
  const lines = () => Array.from({ length: buffer.active.length }, (_, y) => line(y)).filter(Boolean);
  attach();
  return { events, post, attach, lines };
}

describe.runIf(process.platform === 'linux')('viewers', () => {
  test('an attach waits for its pane, sizes it, and resumes after a detach with nothing replayed', async () => {
    const { connect, spec } = newHome();
    const { keeper } = await connect();
    const viewer = watch(keeper);
    await keeper.spawn(spec('a'));
    await eventually(viewer.lines).toEqual(['$ ']);
    viewer.post('input', { text: 'stty size\r' });
    await eventually(viewer.lines).toEqual(['$ stty size', '10 60', '$ ']);

    viewer.post('detach');
    await keeper.send('a', 'echo missed', { enter: true });
    await eventually(() => keeper.read('a', 2)).toBe('missed\n$');
    expect(viewer.lines()).toHaveLength(3);
    viewer.attach(viewer.events.splice(0).at(-1)!.position);
    await eventually(viewer.lines).toEqual(['$ stty size', '10 60', '$ echo missed', 'missed', '$ ']);
    expect(viewer.events.map((event) => event.type)).not.toContain('snapshot');
  });

  test('a flood is previewed, then shown, and its history sent on request; a viewer that has stalled is sent no backlog', async () => {
    const { connect, spec } = newHome();
    const { keeper } = await connect();
    const [viewer, stalled] = [watch(keeper), watch(keeper, { acks: false })];
    await keeper.spawn(spec('a', 'seq -f "%.0f of a long and tedious build log" 400000; sleep 50'));
    const expected = Array.from(
      { length: 10_009 },
      (_, index) => `${389_992 + index} of a long and tedious build log`,
    );
    await eventually(() => viewer.lines().slice(-500)).toEqual(expected.slice(-500));
    expect(viewer.lines().length).toBeLessThan(2000);
    viewer.post('history');
    await eventually(() => viewer.events.at(-1)?.type).toBe('history');
    expect(viewer.events.at(-1)!.parts).toEqual([`${expected.slice(0, -9).join('\r\n')}\r\n`]);
    expect(viewer.events.some((event) => event.position === null)).toBe(true);
    expect(stalled.events.length).toBeLessThanOrEqual(128);

    stalled.post('ack', { receipt: stalled.events.at(-1)!.receipt });
    await eventually(() => stalled.lines().at(-1)).toBe(expected.at(-1));
  });
});
