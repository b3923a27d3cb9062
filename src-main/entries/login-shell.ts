// Prints the environment of the login shell that its argument names, as JSON.
import { shellEnvSync } from 'shell-env';

delete process.env.ELECTRON_RUN_AS_NODE;
process.stdout.write(JSON.stringify(shellEnvSync(process.argv[2])));
