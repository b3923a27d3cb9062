import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FrameDecoder, encodeFrame } from '../../src-main/keeper/frames';
import { OutputLog } from '../../src-main/keeper/panes/output-log';
import { MullionError } from '../../src-main/shared/errors';

test('messages survive being cut anywhere', () => {
  fc.assert(
    fc.property(
      fc.array(fc.jsonValue({ stringUnit: 'binary' })),
      fc.integer({ min: 1, max: 60 }),
      (messages, step) => {
        const bytes = Buffer.concat(messages.map((message) => encodeFrame(message, 1e6)));
        const decoder = new FrameDecoder(1e6);
        const decoded = [];
        for (let at = 0; at < bytes.length; at += step)
          decoded.push(...decoder.push(bytes.subarray(at, at + step)));
        expect(JSON.stringify(decoded)).toBe(JSON.stringify(messages));
      },
    ),
    { seed: 4 },
  );
});

test('a frame of random bytes is JSON or a clear error', () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 40 }), (body) => {
      const frame = Buffer.concat([Buffer.from([0, 0, 0, body.length]), body]);
      let outcome;
      try {
        outcome = [...new FrameDecoder(20).push(frame)].length;
      } catch (error) {
        outcome = error instanceof MullionError ? error.code : error;
      }
      expect(body.length > 20 ? ['too-large'] : [1, 'bad-message']).toContain(outcome);
    }),
    { seed: 5, numRuns: 500 },
  );
});

test('an oversized frame is refused from its header alone', () => {
  expect(() => [...new FrameDecoder(1000).push(Buffer.from([0, 0, 4, 0]))]).toThrow(
    /1024 bytes.*limit of 1000/,
  );
});

test('the output log gives exactly what followed a position, or nothing', () => {
  const log = new OutputLog();
  log.append('ab');
  const middle = log.position;
  for (const part of ['cd', { cols: 9, rows: 9 }, 'e', 'f']) log.append(part);
  expect(log.since(middle)).toEqual(['cd', { cols: 9, rows: 9 }, 'ef']);
  expect(log.since(log.position)).toEqual([]);
  expect(new OutputLog().since({ ...middle, offset: 0 })).toBeNull();

  for (let count = 0; count < 100; count++) log.append('x'.repeat(4000));
  expect(log.since(middle)).toBeNull();
  const end = log.position;
  log.invalidate();
  expect(log.since(end)).toBeNull();
});
