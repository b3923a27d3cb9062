import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { Command } from '../../commands/define';
import { commands } from '../../commands/registry';
import { CORE_TOOLS } from '../../shared/core-tools';
import { agentTools } from '../../compat/interlock/agents';
import { messageTools } from '../../compat/interlock/messages';
import { reservationTools } from '../../compat/interlock/reservations';

/** The command behind each tool, by the tool's name: interlock's, then every command that an agent may run. */
export function toolCommands(registry: readonly Command[] = commands): Map<string, Command> {
  const offered = [...reservationTools, ...messageTools, ...agentTools, ...registry].filter(
    ({ place, hidden, mcp, grant }) =>
      place !== 'cli' && !hidden && mcp !== false && grant !== 'operator' && grant !== 'configure',
  );
  return new Map(offered.map((command) => [command.mcp || command.name.replace(/[.-]/g, '_'), command]));
}

export function coreTools(): Map<string, Command> {
  return new Map([...toolCommands()].filter(([name]) => CORE_TOOLS.includes(name)));
}

export function describeTool(name: string, command: Command): Tool {
  const { $schema, ...schema } = z.toJSONSchema(command.input, {
    io: 'input',
    unrepresentable: 'any',
    override: ({ jsonSchema }) => void delete jsonSchema.argument,
  });
  return {
    name,
    description: command.summary,
    inputSchema: schema as Tool['inputSchema'],
    annotations: { readOnlyHint: command.grant === 'read' || command.grant === 'read-panes' },
  };
}
