import { conflictMailCommand } from './conflict-mail';
import { diffCommands } from './diff';
import { mergeCommands } from './merge';
import { reviewTabCommands } from './review-tab';

export const reviewCommands = [
  ...diffCommands,
  ...mergeCommands,
  ...reviewTabCommands,
  conflictMailCommand,
] as const;
