import { join } from 'node:path';
import fc from 'fast-check';
import picomatch from 'picomatch';
import { describe, expect, test } from 'vitest';
import { reservationsOver, overlapOf, targetOf } from '../../src-main/coordination/reservations/records';
import { reserve } from '../../src-main/coordination/reservations/reserve';
import { LIMITS } from '../../src-main/coordination/limits';
import { ensureProject, type Project } from '../../src-main/coordination/scopes';
import { MullionError } from '../../src-main/shared/errors';
import { World } from './support';

const SEED = 20_260_101;
const nowhere: Project = { id: 1, name: 'shop', key: null, root: null, foldsCase: false };
const meet = (a: string, b: string, project = nowhere) =>
  overlapOf(project, targetOf(project, a), targetOf(project, b));

test.each([
  ['src/**', 'src/a/b.ts', 'src/a/b.ts'],
  ['**/*.ts', 'index.ts', 'index.ts'],
  ['src/*.{ts,tsx}', 'src/a.ts', 'src/a.ts'],
  ['./src/a.ts', 'src/a.ts', 'src/a.ts'],
  ['a*', '*b', 'axb'],
  ['src/', 'src/a/b.ts', 'src/a/b.ts'],
  ['src\\*.ts', 'src//x/../a.ts', 'src/a.ts'],
  ['**', '.env', '.env'],
  ['[a-c]?', '[!ab]z', 'cz'],
  ['v{1..12}', 'v1?', 'v10'],
  ['café.md', 'cafe\u0301.md', 'café.md'],
  ['\ufeffsrc/a.ts\r', ' src/*.ts ', 'src/a.ts'],
  ['src/\r', 'src/a.ts', 'src/a.ts'],
  ['?', '😀', '😀'],
  ['app/[id].tsx', 'app/*.tsx', 'app/[id].tsx'],
  ['*.ts', '*.tsx', null],
  ['src/*', 'src/a/b.ts', null],
  ['src/', 'srcs/a.ts', null],
  ['[a-c]', '[!a-c]', null],
  ['a?b', 'a/b', null],
  ['README.md', 'readme.md', null],
])('%s and %s meet at %s', (a, b, example) => {
  expect([meet(a, b), meet(b, a)]).toEqual([example, example]);
});

test('case folds where the volume does', () => {
  const folding = { ...nowhere, foldsCase: true };
  expect(meet('SRC/Été.md', 'src/éTÉ.MD', folding)).not.toBeNull();
  expect(meet('src/[a-c]*.TS', 'SRC/B.ts', folding)).not.toBeNull();
});

describe('against picomatch', () => {
  const atom = fc.constantFrom('a', 'b', 'a', 'b', '*', '?', '[a-b]', '[^a]', '[b-c]', '{a,bb}', '{b,c?}');
  const name = fc
    .array(atom, { minLength: 1, maxLength: 3 })
    .map((atoms) => atoms.join('').replace(/\*+/g, '*'));
  const glob = fc
    .array(fc.oneof({ weight: 4, arbitrary: name }, fc.constant('**')), { minLength: 1, maxLength: 3 })
    .map((names) => names.filter((one, index) => one !== '**' || names[index - 1] !== '**').join('/'));

  const words = (parts: string[], most: number, joint: string): string[] =>
    most === 1
      ? parts
      : [...parts, ...words(parts, most - 1, joint).flatMap((a) => parts.map((b) => a + joint + b))];
  const letters = ['a', 'b', 'c'];
  const paths = [
    ...words(letters, 4, ''),
    ...words(words(letters, 2, ''), 3, '/'),
    ...words(letters, 4, '/'),
  ];
  const matcher = (pattern: string) => {
    const expression = picomatch.makeRe(pattern, { dot: true });
    return (path: string) => expression.test(path);
  };

  test('two patterns overlap if and only if some path matches both', () => {
    const seen = { met: 0, missed: 0 };
    fc.assert(
      fc.property(glob, glob, (a, b) => {
        const [inA, inB] = [matcher(a), matcher(b)];
        const example = meet(a, b);
        seen[example === null ? 'missed' : 'met'] += 1;
        if (example === null) expect(paths.find((path) => inA(path) && inB(path))).toBeUndefined();
        else expect([inA(example), inB(example)], example).toEqual([true, true]);
      }),
      { seed: SEED, numRuns: 3000 },
    );
    expect(Math.min(seen.met, seen.missed)).toBeGreaterThan(500);
  });

  test('a pattern meets a path if and only if it matches it', () => {
    fc.assert(
      fc.property(glob, fc.constantFrom(...paths), (pattern, path) => {
        expect(meet(pattern, path) !== null).toBe(matcher(pattern)(path));
      }),
      { seed: SEED, numRuns: 2000 },
    );
  });

  test("the store's index finds every hold that comparing with each would", async () => {
    const store = await new World().store();
    for (const foldsCase of [false, true]) {
      const project = { ...ensureProject(store, `folds-${foldsCase}`), foldsCase };
      const anyCase = fc
        .tuple(fc.oneof(glob, fc.constantFrom(...paths)), fc.boolean())
        .map(([pattern, upper]) => (upper ? pattern.toUpperCase() : pattern));
      const held = fc.sample(anyCase, { seed: SEED, numRuns: 80 });
      store.write(() =>
        held.forEach((pattern, index) =>
          reserve(store, project, { owner: `${index}`, pattern, exclusive: false }),
        ),
      );
      fc.assert(
        fc.property(anyCase, (pattern) => {
          const found = reservationsOver(store, project, targetOf(project, pattern)).map(
            ({ reservation }) => reservation.pattern,
          );
          expect(found).toEqual(held.filter((other) => meet(pattern, other, project) !== null));
        }),
        { seed: SEED + 1, numRuns: 100 },
      );
    }
  });
});

test('any text is a pattern that meets itself, or is refused with a reason', () => {
  const unit = fc.constantFrom(...'ab./\\*?[]{},!^-: é😀\0\n', '**', '..', '\ud800', '{1..3}');
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 12 }), (text) => {
      try {
        expect(meet(text, text)).not.toBeNull();
        expect(meet(text, '**')).not.toBeNull();
      } catch (error) {
        if (!(error instanceof MullionError)) throw error;
        expect(['bad-pattern', 'outside-project', 'pattern-too-complex']).toContain(error.code);
      }
    }),
    { seed: SEED, numRuns: 5000 },
  );
});

test('a path is read the same with and without ./ before it', () => {
  const unit = fc.constantFrom(...'aB1_-./', '..');
  const read = (text: string) => {
    try {
      return targetOf(nowhere, text);
    } catch (error) {
      return (error as MullionError).code;
    }
  };
  fc.assert(
    fc.property(fc.string({ unit, minLength: 1, maxLength: 8 }), (text) => {
      fc.pre(!text.startsWith('/'));
      expect(read(text)).toEqual(read(`./${text}`));
    }),
    { seed: SEED, numRuns: 2000 },
  );
});

test('any real path can be reserved, and then blocks that file and not its neighbours', async () => {
  const world = new World();
  const real = ['app/[id]/page.tsx', 'app/[...slug].tsx', 'a {b,c}/été (1).md', 'odd[.txt', '{{name}}/x'];
  for (const path of real) world.write(path);
  for (const path of [...real, `${'long-name/'.repeat(900)}a.ts`]) {
    expect(await world.reserve('ada', path), path).toHaveProperty('lock.pattern', path);
    expect(await world.reserve('bob', path.replaceAll('/', '\\'), { literal: true })).toHaveProperty(
      'conflict',
    );
  }
  expect(await world.reserve('bob', join(world.root, real[0]!))).toHaveProperty('conflict');
  for (const neighbour of ['app/i/page.tsx', 'a b/été (1).md']) {
    expect(await world.reserve('bob', neighbour), neighbour).toHaveProperty('lock');
  }
});

test.each([
  ['', 'bad-pattern'],
  ['src/[a', 'bad-pattern'],
  ['src/{a,b', 'bad-pattern'],
  ['*[z-a]', 'bad-pattern'],
  ['{..,a}/b', 'bad-pattern'],
  ['../other/a.ts', 'outside-project'],
  ['src/../../a.ts', 'outside-project'],
  ['/etc/hosts', 'outside-project'],
  ['C:\\Windows\\a.ini', 'outside-project'],
  ['*a'.repeat(LIMITS.wildcards + 1), 'pattern-too-complex'],
  ['{a,b}'.repeat(40), 'pattern-too-complex'],
  ['{1..999999999999}', 'pattern-too-complex'],
  ['{'.repeat(4000) + 'a,b' + '}'.repeat(4000), 'pattern-too-complex'],
  ['['.repeat(30_000), 'pattern-too-complex'],
  ['a/'.repeat(LIMITS.pathDepth + 1), 'pattern-too-complex'],
  ['a'.repeat(LIMITS.pathLength + 1), 'too-large'],
])('bad pattern %# is refused, and changes nothing', async (pattern, code) => {
  const world = new World();
  const before = await world.dump();
  await expect(world.run('coordination.reserve', { pattern })).rejects.toMatchObject({ code });
  expect(await world.dump()).toEqual(before);
});

test('patterns that make a backtracking matcher run for years are answered', () => {
  expect(meet(`${'*a'.repeat(LIMITS.wildcards - 1)}*b`, 'a'.repeat(250))).toBeNull();
  expect(meet(`${'**/a/'.repeat(LIMITS.wildcards)}b`, `${'a/'.repeat(1000)}c`)).toBeNull();
  expect(meet(`${'{a,b}'.repeat(6)}/**/*x`, `${'{*,?}'.repeat(6)}/**/*y`)).toBeNull();
});
