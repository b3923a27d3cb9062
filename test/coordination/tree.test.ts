import { expect, test } from 'vitest';
import { overview } from '../../src-main/coordination/overview';
import { fileRowsOf, type TreeInput } from '../../src-renderer/reservations/tree';
import { World } from './support';

test('the tree puts each reservation where it applies, and opens only the folders that have something to show', async () => {
  const world = new World();
  for (const file of ['app/[id]/page.tsx', 'constructor/a.md', 'src/a.ts', 'src/b.css']) world.write(file);
  world.git('init');
  world.git('add', '.');
  world.git('commit', '-m', 'First');
  world.write('notes.txt');
  await world.reserve('ada', 'app/[id]/page.tsx');
  for (const owner of ['ada', 'bob']) await world.reserve(owner, 'src/*.ts', { exclusive: false });
  await world.reserve('cy', 'docs/', { reason: 'Rewrite' });
  await world.reserve('cy', 'src/a.ts', { type: 'named_lock' });

  const input = {
    reservations: overview(await world.store()).projects[0]!.reservations,
    changes: await world.run('coordination.unheld'),
    entries: await world.run('coordination.files', { scope: 'shop', folders: ['', 'src'] }),
  };
  const draw = (choices: Partial<TreeInput>) =>
    fileRowsOf({ ...input, expanded: {}, search: '', ...choices }).map(
      ({ depth, name, reservation, coveredBy, changes }) =>
        ['-'.repeat(depth) + name, reservation?.owner.name, coveredBy?.pattern, changes[0]?.status]
          .filter(Boolean)
          .join(' '),
    );

  expect(draw({})).toEqual([
    ...['Named locks', '-src/a.ts cy'],
    ...['app', '-[id]', '--page.tsx ada'],
    ...['constructor', 'docs cy'],
    ...['src', '-*.ts ada', '-*.ts bob', '-a.ts src/*.ts', '-b.css'],
    'notes.txt added',
  ]);
  expect(draw({ expanded: { app: false } })).not.toContain('-[id]');
  expect(draw({ search: ' REWRITE' })).toEqual(['docs cy']);
});
