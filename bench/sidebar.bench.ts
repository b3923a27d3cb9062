// What 15 quiet tasks cost while the sidebar shows them, in a repository of 100,000 files.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createRepository, git, write } from '../test/projects/repository';
import {
  atMost,
  type Benchmark,
  centre,
  cpuPercent,
  MAGENTA,
  settle,
  under,
  until,
  untilShown,
} from './support';
import { BARE, bareElectron } from './support/bare-electron';

const TASKS = 15;
const [FOLDERS, FILES_IN_EACH] = [1000, 100];
const WINDOW_MS = 20_000;
// Chromium and V8 collect garbage for some seconds after the last work.
const WIND_DOWN_MS = 30_000;

export default (async (bench) => {
  const place = { x: 2000, y: 100, width: 900, height: 600 };
  const bare = bareElectron(bench)([place]);
  await untilShown(bench.desktop.screen, [centre(place)], MAGENTA);

  const app = bench.createApp();
  const project = createRepository(join(app.userHome, 'large'));
  // Empty, so that sixteen checkouts need no disk space.
  for (let folder = 0; folder < FOLDERS; folder++) {
    const names = Array.from({ length: FILES_IN_EACH }, (_, file) => `${folder}/${file}.ts`);
    write(project, Object.fromEntries(names.map((name) => [name, ''])));
  }
  git(project, 'add', '--all');
  git(project, 'commit', '--quiet', '--message', 'Grow');

  const [bin, log] = [join(app.userHome, 'bin'), join(app.userHome, 'git.log')];
  const realGit = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  write(bin, { git: `#!/bin/sh\necho >> "${log}"\nexec "${realGit}" "$@"\n` }, 0o755);
  const gitRuns = () => readFileSync(log).length;
  await app.start({ env: { PATH: [bin, app.env.PATH].join(delimiter) } });

  const window = await app.window();
  await app.run('window.sidebar', { id: window.id });
  for (let index = 0; index < TASKS; index++) {
    const { cwd, pane } = await app.run('task.new', { name: `Task ${index}`, project, worktree: true });
    write(cwd, { [`${index}/0.ts`]: 'changed\n' });
    await app.waitForText(pane);
  }
  await until(
    'every change to be counted',
    async () => (await app.run<{ added: number }[]>('task.list')).every(({ added }) => added === 1),
    { timeoutMs: 300_000 },
  );
  bench.desktop.outside.activate(window.nativeId!);
  await settle(app.processes());
  await sleep(WIND_DOWN_MS);

  const before = gitRuns();
  bench.note(`${before} git processes ran before the quiet period`);
  const [ours, theirs] = await Promise.all(
    [app, bare].map((each) => cpuPercent(each.processes(), WINDOW_MS)),
  );
  const name = `${TASKS} quiet tasks with the sidebar, 100,000 files`;
  return [
    { name: `${name}: git processes in 20 s`, value: gitRuns() - before, unit: '', target: atMost(0) },
    {
      name: `${name}: idle`,
      value: ours!,
      unit: '% of a core',
      baseline: { name: BARE, value: theirs! },
      target: under(1),
    },
  ];
}) satisfies Benchmark;
