import type { AgentAdapter } from './adapter';

/** It has no hooks, and keeps one history in each folder. */
export const aider: AgentAdapter = {
  id: 'aider',
  name: 'Aider',
  resumeArguments: ['--restore-chat-history'],
};
