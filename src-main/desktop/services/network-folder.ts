import type { Host } from '../../commands/respond';
import { networkFolderWarning } from '../../shared/network-folder';
import { setProblem } from '../store';

export function warnOfNetworkFolder({ app: { store }, paths }: Host): void {
  setProblem(store, 'network', networkFolderWarning(paths.data));
}
