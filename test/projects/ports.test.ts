import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { freePorts } from '../../src-main/projects/ports/allocate';
import { forwardPort } from '../../src-main/projects/ports/forward';
import { listenersAt } from '../../src-main/projects/ports/listeners';
import { MACHINES, machine } from '../git/machine';

const SERVER = `require('http').createServer((_, reply) => reply.end('hello')).listen(0, '127.0.0.1', function () {
  console.log(String(this.address().port));
});
process.stdin.resume().on('end', () => process.exit());`;

/** A pane's program, whose child is a server. */
async function startPane(id: string) {
  const parent = `require('child_process').spawn(process.execPath, ['-e', process.argv[1]], { stdio: 'inherit' })`;
  const child = spawn(process.execPath, ['-e', parent, SERVER], {
    env: { ...process.env, MULLION_PANE: id },
  });
  onTestFinished(() => void child.stdin.end());
  return { id, pid: child.pid!, port: Number(String(await once(child.stdout, 'data'))) };
}

test('a block is free of every port in use and of every other block, and the same for one path', () => {
  const port = fc.integer({ min: 19_990, max: 30_010 });
  fc.assert(
    fc.property(fc.string(), fc.array(port), fc.nat(9), fc.nat(30), (path, others, offset, tasks) => {
      const inUse = [...others, freePorts(path, [], []) + offset];
      const given: number[] = [];
      for (let count = 0; count <= tasks; count++) given.push(freePorts(path, given, inUse));
      const all = given.flatMap((first) => Array.from({ length: 10 }, (_, index) => first + index));
      expect(new Set([...all, ...inUse]).size).toBe(all.length + new Set(inUse).size);
      expect(freePorts(path, [], inUse)).toBe(given[0]);
    }),
    { seed: 1 },
  );
  const everyBlock = Array.from({ length: 1000 }, (_, index) => 20_005 + index * 10);
  expect(() => freePorts('a', [], everyBlock)).toThrow(/no 10 free ports/);
});

describe.each(MACHINES)('%s', (kind) => {
  test("a listener belongs to the pane of the program's ancestor", async () => {
    const { folder, at } = await machine(kind);
    const panes = await Promise.all(['pa', 'pb'].map(startPane));
    expect(await listenersAt(at(folder), panes)).toEqual(
      expect.arrayContaining(panes.map(({ id, port }) => ({ port, pane: id }))),
    );
  });
});

test.skipIf(process.platform === 'win32')(
  "a host's port is reached through ssh, by another number if its own is taken",
  async () => {
    const { folder, at } = await machine('over ssh');
    const { port } = await startPane('pa');
    const forward = () => forwardPort(at(folder), port, process.env as Record<string, string>);
    const local = await forward();
    expect([local === port, await forward()]).toEqual([false, local]);
    expect(await (await fetch(`http://127.0.0.1:${local}/`)).text()).toBe('hello');
  },
);
