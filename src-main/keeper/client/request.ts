import type { Paths } from '../../shared/paths';
import { dial } from '../../shared/sockets';
import type { Method, Params, Result } from '../protocol';
import { Connection } from './connection';

/** One request from a process that is not the app. Null when no keeper runs: it never starts one. */
export async function requestOnce<M extends Method>(
  paths: Paths,
  method: M,
  params: Params<M>,
  signal?: AbortSignal,
): Promise<Result<M> | null> {
  const socket = await dial(paths.socket('keeper'));
  if (!socket) return null;
  const ignore = (): void => undefined;
  const connection = new Connection(socket, { message: ignore, hung: ignore, lost: ignore });
  signal?.addEventListener('abort', () => connection.close());
  try {
    return await connection.call(method, params);
  } finally {
    connection.close();
  }
}
