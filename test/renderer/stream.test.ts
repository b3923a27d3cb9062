import { describe, expect, onTestFinished, test } from 'vitest';
import type { Output, Position, ViewerRequest } from '../../src-main/keeper/protocol';
import { createEmulator } from '../../src-renderer/terminal/emulator';
import { TerminalHistory } from '../../src-renderer/terminal/history';
import { TerminalStream } from '../../src-renderer/terminal/stream';

const pane = 'p-1';
const at = (offset: number): Position => ({ stream: 'first', offset });

function setUp() {
  const xterm = createEmulator({ cols: 20, rows: 4 });
  onTestFinished(() => xterm.dispose());
  const sent: ViewerRequest[] = [];
  const lines = () =>
    Array.from({ length: xterm.rows }, (_, row) =>
      xterm.buffer.active.getLine(row)!.translateToString(true),
    ).filter(Boolean);
  /** The screen at the moment of each acknowledgement. */
  const screensAtAck: string[][] = [];
  const history = new TerminalHistory(xterm, 100, { request() {}, isNeeded: () => false });
  const tickets: number[] = [];
  const stream = new TerminalStream(pane, xterm, history, (request) => {
    // Each stream's tickets are numbered from 1 here.
    sent.push(request.type === 'attach' ? { ...request, ticket: tickets.push(request.ticket) } : request);
    if (request.type === 'ack') screensAtAck.push(lines());
  });
  const receive = (parts: Output[], { ticket = 1, receipt = 0, position = null as Position | null } = {}) =>
    stream.receive({ type: 'output', pane, ticket: tickets[ticket - 1]!, parts, position, receipt });
  return { xterm, stream, lines, receive, screensAtAck, takeSent: () => sent.splice(0) };
}

function setUpAttached() {
  const rig = setUp();
  rig.stream.setRunning(true);
  rig.stream.attach();
  rig.takeSent();
  return rig;
}

describe('output', () => {
  test('is parsed in order, and each event is acknowledged only once it is parsed', () => {
    const { receive, takeSent, screensAtAck } = setUpAttached();
    receive(['one', ' two'], { receipt: 7 });
    receive(['\r\nthree'], { receipt: 14 });
    expect(screensAtAck).toEqual([['one two'], ['one two', 'three']]);
    expect(takeSent()).toEqual([7, 14].map((receipt) => ({ type: 'ack', pane, receipt })));
  });

  test('a resize applies between the text before it and the text after it', () => {
    const { receive, lines } = setUpAttached();
    const atRightEdge = (letter: string) => `\x1b[999G${letter}\r\n`;
    receive([atRightEdge('a'), { cols: 30, rows: 4 }, atRightEdge('b')]);
    expect(lines()).toEqual(['a'.padStart(20), 'b'.padStart(30)]);
  });

  test('is dropped unacknowledged while detached, and so is that of an earlier attach', () => {
    const { stream, receive, lines, takeSent } = setUpAttached();
    stream.detach();
    receive(['while detached'], { position: at(14) });
    stream.attach();
    receive(['stale'], { ticket: 1, position: at(19) });
    receive(['current'], { ticket: 2, receipt: 7 });
    expect(lines()).toEqual(['current']);
    expect(takeSent()).toEqual([
      { type: 'detach', pane },
      { type: 'attach', pane, ticket: 2, size: null, from: null },
      { type: 'ack', pane, receipt: 7 },
    ]);
  });
});

describe('attaching', () => {
  test('a repeated attach or detach sends nothing, and a detached stream does not reconnect', () => {
    const { stream, takeSent } = setUp();
    stream.attach();
    stream.attach();
    stream.detach();
    stream.detach();
    stream.reconnect();
    expect(takeSent().map(({ type }) => type)).toEqual(['attach', 'detach']);
  });

  test('a reconnect resumes from the last position, with a new ticket', () => {
    const { stream, receive, takeSent } = setUpAttached();
    receive(['ab'], { position: at(2) });
    receive(['cd'], { position: at(4) });
    stream.reconnect();
    expect(takeSent().at(-1)).toEqual({ type: 'attach', pane, ticket: 2, size: null, from: at(4) });
  });

  test('a reconnect after a preview, which has no position, does not resume', () => {
    const { stream, receive, takeSent } = setUpAttached();
    receive(['ab'], { position: at(2) });
    receive(['preview'], { position: null });
    stream.reconnect();
    expect(takeSent().at(-1)).toMatchObject({ type: 'attach', from: null });
  });
});

describe('resizing', () => {
  test('the latest size while detached is sent with the attach', () => {
    const { stream, takeSent } = setUp();
    stream.resize({ cols: 30, rows: 5 });
    stream.resize({ cols: 40, rows: 6 });
    stream.attach();
    expect(takeSent()).toEqual([
      { type: 'attach', pane, ticket: 1, size: { cols: 40, rows: 6 }, from: null },
    ]);
  });

  test('each new size is requested once, and the terminal waits for the keeper', () => {
    const { xterm, stream, takeSent } = setUpAttached();
    const sizes = [
      { cols: 30, rows: 5 },
      { cols: 30, rows: 6 },
      { cols: 31, rows: 6 },
    ];
    for (const size of sizes) {
      stream.resize(size);
      stream.resize({ ...size });
    }
    expect(takeSent()).toEqual(sizes.map((size) => ({ type: 'resize', pane, size })));
    expect([xterm.cols, xterm.rows]).toEqual([20, 4]);
  });
});

describe('input', () => {
  test('is sent only while the program runs', () => {
    const { xterm, stream, takeSent } = setUpAttached();
    xterm.input('a');
    stream.setRunning(false);
    xterm.input('b');
    expect(takeSent()).toEqual([{ type: 'input', pane, text: 'a', binary: false }]);
  });

  test("leaves out xterm's replies to queries, which the keeper has answered", () => {
    const { xterm, receive, takeSent } = setUpAttached();
    const emitted: string[] = [];
    xterm.onData((text) => emitted.push(text));
    receive(['\x1b[6n']);
    xterm.input('a');
    expect(emitted).toEqual(['\x1b[1;1R', 'a']);
    expect(takeSent()).toMatchObject([{ type: 'ack' }, { type: 'input', text: 'a' }]);
  });

  test('a large paste is sent in chunks, and no surrogate pair is split', () => {
    const { xterm, takeSent } = setUpAttached();
    const paste = `\n${'😀'.repeat(100_000)}`;
    xterm.input(paste);
    const chunks = takeSent().map((request) => (request.type === 'input' ? request.text : ''));
    expect(chunks.map((chunk) => chunk.isWellFormed())).toEqual([true, true]);
    expect(chunks.join('') === paste).toBe(true);
  });
});
