import { KEEPER_UNREACHABLE } from '../keeper/rivals';
import { runKeeper } from '../keeper/server';
import { closeInheritedSockets } from '../shared/descriptors';
import { messageOf, systemCode } from '../shared/errors';

const [address, folder] = process.argv.slice(2);

if (address && folder) {
  closeInheritedSockets();
  runKeeper(address, folder).catch((error: unknown) => {
    console.error(messageOf(error));
    process.exit(systemCode(error) === KEEPER_UNREACHABLE.code ? KEEPER_UNREACHABLE.exitCode : 1);
  });
} else {
  console.error('Usage: keeper SOCKET FOLDER. The app starts this program itself.');
  process.exitCode = 2;
}
