import type { PaneStatus } from '../../../src-main/shared/pane-status';
import type { Rect } from '../../../src-main/model/geometry';
import type { Monitor, PaneSpec } from '../../../src-main/model/state';

export const rect = (x: number, y: number, width = 800, height = 500): Rect => ({ x, y, width, height });

export function monitor(label: string, bounds: Rect, more: Partial<Monitor> = {}): Monitor {
  return { id: label, label, internal: false, primary: false, scale: 1, bounds, workArea: bounds, ...more };
}

export const movedTo = (old: Monitor, x: number, y: number): Monitor => {
  const bounds = { ...old.bounds, x, y };
  return { ...old, bounds, workArea: bounds };
};

export const LAPTOP = monitor('laptop', rect(0, 0, 1920, 1080), { internal: true, primary: true });
export const WIDE = monitor('wide', rect(1920, 0, 2560, 1440));
export const PORTRAIT = monitor('portrait', rect(-1080, -400, 1080, 1920));

export const MONITOR_SETS = [
  [LAPTOP, WIDE],
  [LAPTOP],
  [WIDE, PORTRAIT, LAPTOP],
  [LAPTOP, movedTo(WIDE, -2560, -200)],
  [{ ...LAPTOP, scale: 1.25 }, WIDE],
  [movedTo(WIDE, 0, 0)],
];

export const SHELL: PaneSpec = { command: null, resume: null, cwd: '/project', project: '/project' };
export const AGENT: PaneSpec = { ...SHELL, command: ['agent'], resume: ['agent', '--resume'] };
export const SETUP: PaneSpec = {
  ...SHELL,
  command: ['install'],
  script: { name: 'setup', variables: { A: 'b' } },
  next: AGENT,
};

export function paneStatus(id: string, more: Partial<PaneStatus> = {}): PaneStatus {
  const quiet = { title: '', cwd: '', program: 'sh', busy: false, active: false, attention: null };
  return { id, pid: 100, exitCode: null, ...quiet, conversation: { session: null, turns: 0 }, ...more };
}
