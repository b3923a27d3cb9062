import { once } from 'node:events';
import { connect } from 'node:net';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { MullionError } from '../../src-main/shared/errors';
import { MAX_REQUEST_BYTES } from '../../src-main/shared/wire';
import { linesOf, parseRequest, serveCommands } from '../../src-main/surfaces/socket/server';
import { freshPaths } from './support';

test('lines come out the same wherever the bytes are cut', async () => {
  const line = fc.jsonValue({ stringUnit: 'binary' }).map((value) => JSON.stringify(value));
  const property = fc.asyncProperty(
    fc.array(line),
    fc.array(fc.nat()),
    fc.constantFrom('\n', '\r\n'),
    async (lines, cuts, end) => {
      const bytes = Buffer.from(lines.join(end));
      const edges = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
      const chunks = edges.slice(1).map((to, index) => bytes.subarray(edges[index], to));
      expect(await Array.fromAsync(linesOf(Readable.from(chunks)))).toEqual(lines);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('an endless line is refused as soon as it passes the limit', async () => {
  let sent = 0;
  async function* endless() {
    for (; ; sent += 65_536) yield Buffer.alloc(65_536, 'x');
  }
  await expect(linesOf(endless()).next()).rejects.toMatchObject({ code: 'too-large' });
  expect(sent).toBe(MAX_REQUEST_BYTES);
});

test('any line is a request or a refusal', () => {
  const envelope = fc.record(
    {
      v: fc.oneof(fc.constant(1), fc.jsonValue()),
      command: fc.oneof(fc.string(), fc.jsonValue()),
      cwd: fc.jsonValue(),
    },
    { requiredKeys: [] },
  );
  const property = fc.property(
    fc.oneof(
      fc.string(),
      fc.json(),
      envelope.map((value) => JSON.stringify(value)),
    ),
    (line) => {
      try {
        return typeof parseRequest(line).command === 'string';
      } catch (error) {
        return error instanceof MullionError && error.code === 'bad-request';
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('a wait is cancelled when its caller has gone, but not when it has only stopped writing', async () => {
  const address = freshPaths().socket('app');
  const signals: AbortSignal[] = [];
  const server = await serveCommands(address, async function* ({ command }, _origin, signal) {
    signals.push(signal);
    await (command === 'wait' ? once(signal, 'abort') : expect.poll(() => signals[0]?.aborted).toBe(true));
    yield { v: 1, result: signal.aborted };
  });
  onTestFinished(() => void server.close());
  const gone = connect(address);
  gone.write('{"v":1,"command":"wait"}\n');
  await expect.poll(() => signals.length).toBe(1);
  const halfClosed = connect(address).end('{"v":1,"command":"other"}\n');
  await expect.poll(() => signals.length).toBe(2);
  gone.destroy();
  expect(String((await once(halfClosed, 'data'))[0])).toBe('{"v":1,"result":false}\n');
});
