import { once } from 'node:events';
import { isatty } from 'node:tty';
import { CommanderError } from 'commander';
import { sandboxingAgent } from '../../agents';
import { isStream, type Command } from '../../commands/define';
import { execute } from '../../commands/execute';
import { parseCommandLine } from '../../commands/parse-line';
import { MullionError, errorBody, systemCode } from '../../shared/errors';
import { resolvePaths } from '../../shared/paths';
import { workingFolder } from '../../shared/working-folder';
import { printPlainly, withoutControls } from './print';

const EXIT = { yes: 0, no: 1, error: 2, usage: 3 };

/** Runs one command line, and resolves to its exit code. */
export async function runCli(commands: readonly Command[], argv: string[], version: string): Promise<number> {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const words = argv.filter((word, index) => index >= end || word !== '--json');
  const json = words.length < argv.length;
  // `mullion events --follow | head` closes the pipe, which is no failure.
  process.stdout.on('error', (error) => process.exit(systemCode(error) === 'EPIPE' ? EXIT.yes : EXIT.error));

  try {
    const { command, input } = parseCommandLine(commands, words, version);
    const output = await execute(command, input, {
      paths: resolvePaths(),
      caller: { cwd: workingFolder(), env: process.env },
      signal: new AbortController().signal,
      notice: isatty(0) && isatty(1) ? (text) => process.stderr.write(`mullion: ${text}\n`) : undefined,
    });
    if (isStream(output)) {
      for await (const item of output)
        await show(json || !command.print ? JSON.stringify(item) : command.print(item));
      return EXIT.yes;
    }
    if (!json) await show(command.print ? command.print(output) : printPlainly(output));
    else if (output !== undefined) await writeLine(JSON.stringify(output));
    return command.isNo?.(output) ? EXIT.no : EXIT.yes;
  } catch (thrown) {
    if (thrown instanceof CommanderError && thrown.exitCode === 0) return EXIT.yes;
    const error = errorBody(thrown instanceof CommanderError ? usageError(thrown) : explainSandbox(thrown));
    if (json) await writeLine(JSON.stringify({ error }));
    else process.stderr.write(`mullion: ${withoutControls(error.message)}\n`);
    return error.code === 'usage' ? EXIT.usage : EXIT.error;
  }
}

function usageError({ code, message }: CommanderError): MullionError {
  return new MullionError(
    'usage',
    code === 'commander.help' ? 'Name a command.' : message.replace(/^error: /, ''),
  );
}

/** An agent's sandbox refuses sockets, and writes outside the project. Its MCP server runs outside the sandbox. */
function explainSandbox(error: unknown): unknown {
  const agent = sandboxingAgent(process.env);
  const codes = [error, (error as Error | undefined)?.cause].map(systemCode).join();
  if (!agent || !/EPERM|EROFS|SQLITE_(READONLY|CANTOPEN)/.test(codes)) return error;
  const advice = "Use Mullion's MCP tools instead, such as reserve_files and task_list.";
  return new MullionError(
    'sandboxed',
    `The sandbox of ${agent.name} does not let this command reach Mullion. ${advice}`,
  );
}

async function show(text: string): Promise<void> {
  if (text) await writeLine(withoutControls(text));
}

async function writeLine(text: string): Promise<void> {
  if (!process.stdout.write(`${text}\n`)) await once(process.stdout, 'drain');
}
