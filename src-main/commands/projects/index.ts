import { presetCommands } from './preset';
import { openCommand, projectSubcommands } from './project';
import { scriptCommands } from './project-scripts';
import { taskCommands } from './task';
import { portCommands } from './task-ports';
import { taskScriptCommands } from './task-scripts';
import { watchCommands } from './watch';

export const projectCommands = [
  openCommand,
  ...projectSubcommands,
  ...scriptCommands,
  ...taskCommands,
  ...taskScriptCommands,
  ...portCommands,
  ...presetCommands,
  ...watchCommands,
] as const;
