import { z } from 'zod';
import { cliCommand } from '../commands/define';

// These start a surface, so they cannot be in the registry that the surfaces are built on. Each loads its
// surface only when it runs.

const serve = cliCommand({
  name: 'serve',
  summary: 'Serve the coordination API on a private socket, and on a port if one is given.',
  grant: 'configure',
  input: z.strictObject({
    port: z
      .int()
      .min(0)
      .max(65_535)
      .optional()
      .describe('Also listen on this TCP port, with MCP at /mcp. 0 picks one.'),
    host: z
      .string()
      .optional()
      .describe('The address to listen on; 127.0.0.1 by default. Others need a key.'),
    allowHost: z
      .array(z.string())
      .optional()
      .describe('Another name that clients may reach this machine by.'),
    keys: z.string().optional().describe("The YAML file of projects' bearer keys."),
  }),
  run: async (input, context) => (await import('./http/foreground')).serveInForeground(input, context),
  print: ({ socket, url, discovery }) =>
    [
      ...[socket, url].flatMap((address) => (address ? `Listening on ${address}` : [])),
      ...(discovery ? [`MCP's address and token are in ${discovery}`] : []),
    ].join('\n'),
});

const mcp = cliCommand({
  name: 'mcp',
  summary: 'Serve MCP on standard input and output.',
  grant: 'coordinate',
  input: z.strictObject({
    tools: z
      .enum(['all', 'core'])
      .default('all')
      .describe('With core, only the tools that an agent needs most.'),
  }),
  run: async ({ tools }, context) => (await import('./mcp/stdio')).serveStdio(context, tools),
});

export const surfaceCommands = [serve, mcp] as const;
