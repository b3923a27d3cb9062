/** Whether a folder is an `ssh://host/folder` address. */
export function isRemote(folder: string): boolean {
  return /^ssh:\/\//i.test(folder);
}
