import { existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { readProc, unlessGone } from './linux-processes';

const NETWORK_TYPES =
  /^(nfs4?|cifs|smb3|afs|ceph|9p|lustre|gpfs|beegfs|fuse\.(sshfs|glusterfs|ceph-fuse|rclone|s3fs|gcsfuse))$/;

/** Null for a local folder. SQLite's write-ahead log and our sockets need all their users on one machine. */
export function networkFolderWarning(folder: string): string | null {
  const real = unlessGone(() => realpathSync.native(nearestExisting(folder))) ?? folder;
  const type = process.platform === 'win32' ? shareType(real) : networkType(real, readProc('self', 'mounts'));
  if (!type) return null;
  return (
    `${folder} is on a network file system (${type}). Using it from two machines at once can damage ` +
    'the saved session and the reservations. Set MULLION_HOME to a folder on a local disk.'
  );
}

function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

/** A mapped drive's real path is its share's. */
function shareType(path: string): string | undefined {
  return path.startsWith('\\\\') ? 'a Windows share' : undefined;
}

/** `mounts` is the text of /proc/self/mounts, which unlike `statfs` tells one FUSE file system from another. */
export function networkType(path: string, mounts = ''): string | undefined {
  let nearest = { point: '', type: '' };
  for (const line of mounts.split('\n')) {
    const [, escaped = '', type = ''] = line.split(' ');
    const point = escaped.replace(/\\(\d{3})/g, (_, code: string) => String.fromCharCode(parseInt(code, 8)));
    const holdsPath = point === '/' || `${path}/`.startsWith(`${point}/`);
    // Of two mounts at one point, the later is on top.
    if (holdsPath && point.length >= nearest.point.length) nearest = { point, type };
  }
  return NETWORK_TYPES.test(nearest.type) ? nearest.type : undefined;
}
