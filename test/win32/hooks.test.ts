import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { claude } from '../../src-main/agents/claude';
import { wiringOf } from '../../src-main/hook-setup/program';
import { resolvePaths } from '../../src-main/shared/paths';
import { newHome } from './support';

test("Claude Code's hooks are written for Git Bash where there is one, and else for PowerShell", () => {
  const { folder, project } = newHome();
  const paths = resolvePaths({ MULLION_HOME: "C:\\O'Neil" });
  const stopHook = () => {
    const wiring = wiringOf(paths, { Path: join(folder, 'Git', 'cmd') }, 'claude', false);
    return claude.integration.files(project, wiring)[0]!['hooks'].Stop[0].hooks[0];
  };
  const script = "'C:\\O''Neil\\bin\\mullion-hook.cmd'";
  expect(stopHook()).toMatchObject({
    shell: 'powershell',
    command: `if (Test-Path -LiteralPath ${script}) { & ${script} claude Stop }`,
  });

  for (const program of ['cmd/git.exe', 'bin/bash.exe'].map((name) => join(folder, 'Git', name))) {
    mkdirSync(dirname(program), { recursive: true });
    writeFileSync(program, '');
  }
  expect(stopHook().command).toMatch(/^if \[ -x 'C:\/O/);
  expect(stopHook()).not.toHaveProperty('shell');
});
