// The app starts this detached, so that agents in its panes can coordinate over HTTP after it has quit.
import { closeInheritedSockets } from '../shared/descriptors';
import { messageOf } from '../shared/errors';
import { bundleHashOf } from '../shared/install';
import { resolvePaths } from '../shared/paths';
import { leaveAppScope } from '../shared/scopes';
import { serveWhileNeeded } from '../surfaces/http/background-server';

closeInheritedSockets();
void leaveAppScope('server');
serveWhileNeeded(resolvePaths(), bundleHashOf('server')).catch((error: unknown) => {
  console.error(`mullion: ${messageOf(error)}`);
  process.exitCode = 2;
});
