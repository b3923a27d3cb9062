import { presetCommands } from './preset';
import { openCommand, projectSubcommands } from './project';
import { taskCommands } from './task';
import { watchCommands } from './watch';

export const projectCommands = [
  openCommand,
  ...projectSubcommands,
  ...taskCommands,
  ...presetCommands,
  ...watchCommands,
] as const;
