import { presetCommands } from './preset';
import { openCommand, projectSubcommands } from './project';
import { scriptCommands } from './project-scripts';
import { taskCommands } from './task';
import { watchCommands } from './watch';

export const projectCommands = [
  openCommand,
  ...projectSubcommands,
  ...scriptCommands,
  ...taskCommands,
  ...presetCommands,
  ...watchCommands,
] as const;
