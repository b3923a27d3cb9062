import { messageOf } from '../shared/errors';
import type { Environment } from '../shared/environment';
import { paneConsole } from '../remote/console';
import { SSH_FAILED } from '../remote/failures';
import { runLink, type LinkSpec } from '../remote/link';

const { MULLION_LINK, ELECTRON_RUN_AS_NODE: _, ...environment } = process.env as Environment;

if (MULLION_LINK) {
  // A tab is named after its program until that sets a title.
  process.title = 'ssh';
  runLink(JSON.parse(MULLION_LINK) as LinkSpec, environment, paneConsole).then(
    (code) => process.exit(code),
    (error: unknown) => {
      paneConsole.print(messageOf(error));
      process.exit(SSH_FAILED);
    },
  );
} else {
  console.error('The app starts this program itself, in each remote pane.');
  process.exitCode = 2;
}
