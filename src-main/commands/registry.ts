import type { z } from 'zod';
import { MullionError } from '../shared/errors';
import { approvalCommands } from './app/approval';
import { completionsCommand } from './app/completions';
import { doctorCommands } from './app/doctor';
import { grantCommands } from './app/grant';
import { uiCommands } from './app/ui';
import { journalCommands } from './app/journal';
import { lifecycleCommands } from './app/lifecycle';
import { paletteCommands } from './app/palette';
import { settingsCommands } from './app/settings';
import { coordinationCommands } from './coordination';
import type { Command, Item, ResultOf } from './define';
import { arrangeCommands } from './windows/arrange';
import { foreignCommands } from './windows/foreign';
import { interruptedCommands } from './windows/interrupted';
import { layoutCommands } from './windows/layout';
import { paneCommands } from './windows/pane';
import { paneMoveCommands } from './windows/pane-moves';
import { stateCommand } from './windows/state';
import { tabCommands } from './windows/tab';
import { windowCommands } from './windows/window';
import { projectCommands } from './projects';
import { reviewCommands } from './review';

const all = [
  ...lifecycleCommands,
  stateCommand,
  ...projectCommands,
  ...reviewCommands,
  ...tabCommands,
  ...paneCommands,
  ...paneMoveCommands,
  ...interruptedCommands,
  ...windowCommands,
  ...foreignCommands,
  ...arrangeCommands,
  ...layoutCommands,
  ...journalCommands,
  ...coordinationCommands,
  ...grantCommands,
  ...approvalCommands,
  ...settingsCommands,
  ...doctorCommands,
  completionsCommand((): readonly Command[] => commands),
  ...paletteCommands((): readonly Command[] => commands),
  ...uiCommands,
] as const;

export type Named<Name extends CommandName> = Extract<(typeof all)[number], { name: Name }>;

export type CommandName = (typeof all)[number]['name'];
export type InputOf<Name extends CommandName> = z.input<Named<Name>['input']>;
export type OutputOf<Name extends CommandName> = Item<ResultOf<Named<Name>>>;

/** Every command. The CLI, its help, IPC, the palette, MCP and the reference all come from this list. */
export const commands = all as readonly unknown[] as readonly Command[];

export function findCommand(name: string, among: readonly Command[] = commands): Command {
  const command = among.find((candidate) => candidate.name === name);
  if (!command) throw new MullionError('unknown-command', `There is no command named "${name}".`);
  return command;
}
