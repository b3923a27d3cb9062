// Runs the CLI on a Node that can load SQLite: this one when it is new enough, otherwise Electron's.
import { runEntry } from '../runtime/compile-cache';
import { errorBody } from '../shared/errors';

/** better-sqlite3 needs this Node-API version (Node 22.14), and crashes the process without it. */
const SQLITE_NODE_API = 10;
/** These only talk to the app, so any Node runs them. */
const WITHOUT_SQLITE = 'start quit state tab pane window focus drift notify arrange completions help'.split(
  ' ',
);

const words = process.argv.slice(2);
const noun = words.find((word) => !word.startsWith('-')) ?? 'help';

if (Number(process.versions.napi) >= SQLITE_NODE_API || WITHOUT_SQLITE.includes(noun)) {
  // Nothing that a command starts may inherit this: it turns any Electron app into plain Node.
  delete process.env.ELECTRON_RUN_AS_NODE;
  runEntry('cli');
} else {
  rerunOnElectron().catch((thrown: unknown) => {
    const error = errorBody(thrown);
    if (words.includes('--json')) console.log(JSON.stringify({ error }));
    else console.error(`mullion: ${error.message}`);
    process.exitCode = 2;
  });
}

async function rerunOnElectron(): Promise<void> {
  const { obtainElectron } = await import('../runtime/electron');
  const { execProgram: becomeProgram } = await import('../runtime/exec');
  await becomeProgram(obtainElectron().executable, [__filename, ...words], {
    ...process.env,
    ELECTRON_RUN_AS_NODE: '1',
  });
}
