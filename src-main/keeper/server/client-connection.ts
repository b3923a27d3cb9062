import type { Socket } from 'node:net';
import type * as z from 'zod/mini';
import { MullionError, errorBody, messageOf } from '../../shared/errors';
import { FrameDecoder, MAX_REPLY_BYTES, MAX_REQUEST_BYTES, encodeFrame, writeSoon } from '../frames';
import type { Pane } from '../panes/pane';
import type { Panes } from '../panes/panes';
import { PROTOCOL_VERSION, methodParams, request } from '../protocol';
import type { KeeperMessage, Method, Params, Result } from '../protocol';
import { Viewer } from './viewer';

type Handlers = { [M in Method]: (params: Params<M>) => Result<M> | Promise<Result<M>> };

/** The keeper's end of one client's connection. */
export class ClientConnection {
  private readonly viewers = new Map<number, Viewer>();
  private hasFocus = false;
  private isApp = false;

  private readonly handlers: Handlers = {
    hello: () => {
      if (!this.isApp) this.panes.exits.appAttached();
      this.isApp = true;
      return { version: PROTOCOL_VERSION, pid: process.pid };
    },
    goodbye: () => {
      if (this.isApp) this.panes.exits.appDetached('quit');
      this.isApp = false;
    },
    ping: () => undefined,
    list: () => this.panes.list(),
    spawn: (spec) => this.panes.spawn(spec),
    revive: (spec) => this.panes.revive(spec),
    close: ({ pane }) => this.panes.close(pane),
    send: ({ pane, text, enter }) => this.panes.get(pane).send(text, enter ?? false),
    settle: ({ pane, sign }) => this.panes.get(pane).prompter.waitUntilReady(sign),
    submit: ({ pane, text }) => this.panes.get(pane).prompter.submit(text),
    press: ({ pane, key }) => this.panes.get(pane).press(key),
    read: ({ pane, lines }) => this.panes.get(pane).screen.read(lines),
    search: ({ pane, ...query }) => this.panes.get(pane).screen.search(query),
    inspect: ({ pane }) => this.panes.get(pane).inspect(),
    notify: ({ pane, message }) => this.panes.get(pane).notify(message),
    signal: ({ pane, ...signal }) => this.panes.get(pane).signal(signal),
    clearAttention: ({ pane }) => this.panes.find(pane)?.clearAttention(),
    setMemo: ({ pane, memo }) => this.panes.find(pane)?.setMemo(memo),
    markSeen: ({ pane, since }) => this.panes.find(pane)?.markSeen(since),
    focus: ({ pane }) => {
      this.hasFocus = pane !== null;
      this.panes.focus(pane);
    },
    configure: (options) => this.panes.configure(options),
    view: ({ viewer, message }) => this.viewer(viewer).receive(message),
    closeViewer: ({ viewer }) => {
      this.viewers.get(viewer)?.close();
      this.viewers.delete(viewer);
    },
  };

  constructor(
    private readonly socket: Socket,
    private readonly panes: Panes,
  ) {
    const decoder = new FrameDecoder(MAX_REQUEST_BYTES);
    socket.on('data', (chunk: Buffer) => {
      try {
        for (const message of decoder.push(chunk)) this.handle(parse(request, message));
      } catch (error) {
        this.post({ type: 'problem', message: messageOf(error) });
        socket.pause().destroySoon();
      }
    });
    socket.on('error', () => socket.destroy());
    socket.once('close', () => {
      this.viewers.forEach((viewer) => viewer.close());
      if (this.hasFocus) panes.focus(null);
      if (this.isApp) panes.exits.appDetached('lost');
    });
  }

  post(message: KeeperMessage): void {
    // A client that has stopped reading must not fill the keeper's memory.
    if (this.socket.writableLength > MAX_REPLY_BYTES) this.socket.destroy();
    if (this.socket.writable) writeSoon(this.socket, encodeFrame(message, MAX_REPLY_BYTES));
  }

  paneCreated(pane: Pane): void {
    for (const viewer of this.viewers.values()) viewer.paneCreated(pane);
  }

  private handle({ id, method, params }: z.infer<typeof request>): void {
    const succeed = (result: unknown): void => {
      if (id !== undefined) this.post({ type: 'result', id, result });
    };
    const fail = (error: unknown): void =>
      this.post(
        id === undefined
          ? { type: 'problem', message: messageOf(error) }
          : { type: 'error', id, error: errorBody(error) },
      );
    try {
      const result = this.run(method, params);
      if (result instanceof Promise) result.then(succeed, fail);
      else succeed(result);
    } catch (error) {
      fail(error);
    }
  }

  private run(method: string, params: unknown): unknown {
    if (!Object.hasOwn(methodParams, method)) {
      const advice = 'It is older than the app, and is replaced once all its panes are closed.';
      throw new MullionError('unsupported', `The running keeper cannot "${method}". ${advice}`);
    }
    const handler = this.handlers[method as Method] as (params: unknown) => unknown;
    return handler(parse<unknown>(methodParams[method as Method], params));
  }

  private viewer(id: number): Viewer {
    const viewer =
      this.viewers.get(id) ??
      new Viewer(this.panes, (message) => this.post({ type: 'view', viewer: id, message }));
    this.viewers.set(id, viewer);
    return viewer;
  }
}

function parse<T>(schema: z.ZodMiniType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const causes = parsed.error.issues.map((issue) => `${issue.path.join('.') || 'message'}: ${issue.message}`);
  throw new MullionError('bad-input', `The keeper refused a request. ${causes.slice(0, 3).join('; ')}.`);
}
