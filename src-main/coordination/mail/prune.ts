import type { CoordinationStore } from '../store';
import { readSettings } from '../stored-settings';

/** Deletes the mail past the retention setting that every recipient has read, and acknowledged if it asked for that. */
export function pruneReadMail(store: CoordinationStore): void {
  const { mailRetentionSeconds } = readSettings(store);
  if (mailRetentionSeconds === 0) return;
  const old = store.all<{ cursor: number }>(
    `SELECT cursor FROM messages WHERE created_at < ? AND NOT EXISTS (
       SELECT 1 FROM deliveries WHERE message = cursor AND (read_at IS NULL OR (ack_required AND acked_at IS NULL)))`,
    store.now() - mailRetentionSeconds * 1000,
  );
  for (const { cursor } of old) {
    store.run('DELETE FROM deliveries WHERE message = ?', cursor);
    store.run('DELETE FROM messages WHERE cursor = ?', cursor);
  }
}
