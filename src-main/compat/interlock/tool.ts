import { z } from 'zod';
import { anywhereCommand, type Command, type Context } from '../../commands/define';

/** Defines one of interlock's tools as a command. Arguments that only a later interlock knows are ignored. */
export function tool<Shape extends z.ZodRawShape>(
  name: string,
  {
    summary,
    grant = 'coordinate',
    input,
    run,
  }: {
    summary: string;
    grant?: 'read' | 'coordinate';
    input: Shape;
    run: (input: z.output<z.ZodObject<Shape>>, context: Context) => Promise<unknown>;
  },
): Command {
  return anywhereCommand({ name, mcp: name, summary, grant, input: z.object(input), run });
}
