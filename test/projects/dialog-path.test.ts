import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { uiCommands } from '../../src-main/commands/app/ui';
import { locateProject } from '../../src-main/projects/locate';
import { RecentProjects } from '../../src-main/projects/recent';
import { resolvePaths } from '../../src-main/shared/paths';
import { rect } from '../model/support/fixtures';
import { Simulation } from '../model/support/simulation';
import { scratch } from '../support/scratch';

test("a file dialog opens in its pane's project, else the latest one, else the home", async () => {
  const [sim, paths] = [new Simulation(), resolvePaths({ MULLION_HOME: scratch() })];
  const command = uiCommands.find(({ name }) => name === 'ui.choose-path')!;
  const electron = { choosePath: async (_: string, __: string, defaultPath: string) => defaultPath };
  const opensAt = (window: string, suggested?: string) =>
    command.run({ window, kind: 'save', suggested } as never, { store: sim, paths, electron } as never);

  // The first shell's folder does not exist.
  expect(await opensAt(sim.first)).toEqual({ path: homedir() });
  const [latest, own] = [scratch(), scratch()];
  RecentProjects.of(paths).remember(locateProject(latest, latest));
  expect(await opensAt(sim.first)).toEqual({ path: latest });
  const leaf = { command: null, resume: null, cwd: own, project: own };
  const { window } = sim.openWindow(rect(0, 0), { splits: { leaf } });
  expect(await opensAt(window, 'day.json')).toEqual({ path: join(own, 'day.json') });
});
