// Opens the database that each message names and reserves at once, so that racers meet within a millisecond.
import { reserve } from '../../../src-main/coordination/reservations/reserve';
import { ensureProject } from '../../../src-main/coordination/scopes';
import { openStore, retryWhileBusy } from '../../../src-main/coordination/store';

process.on('message', async ({ file, owner, pattern }) => {
  try {
    const store = await openStore(file);
    const outcome = await retryWhileBusy(() =>
      reserve(store, ensureProject(store, 'race'), { owner, pattern }),
    );
    store.database.close();
    process.send!('reservation' in outcome ? 'won' : 'lost');
  } catch (error) {
    process.send!(String(error));
  }
});
void import('../../../src-main/storage/database').then(() => process.send!('ready'));
