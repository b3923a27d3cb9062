import { FOCUS_REPORTS, type Pane } from '../panes/pane';
import type { Panes } from '../panes/panes';
import { viewerRequest, type Position, type Size, type ViewerEvent } from '../protocol';
import { Feed } from './feed';
import { Pacer } from './pacer';

interface Attachment {
  ticket: number;
  size: Size | null;
  /** Absent until the pane exists. */
  feed?: Feed;
}

/** One renderer's attachments to panes. */
export class Viewer {
  private readonly attachments = new Map<string, Attachment>();
  private readonly pacer: Pacer;

  constructor(
    private readonly panes: Panes,
    private readonly post: (event: ViewerEvent) => void,
  ) {
    this.pacer = new Pacer(panes.typing);
  }

  receive(message: unknown): void {
    const request = viewerRequest.safeParse(message).data;
    // A newer renderer may send messages that this keeper does not know.
    if (!request) return;
    if (request.type === 'cell') return this.panes.configure({ cell: request.cell });
    const pane = this.panes.find(request.pane);
    const attachment = this.attachments.get(request.pane);
    switch (request.type) {
      case 'attach':
        attachment?.feed?.close();
        this.attachments.set(request.pane, { ticket: request.ticket, size: request.size });
        if (pane) this.start(pane, request.from);
        break;
      case 'detach':
        attachment?.feed?.close();
        this.attachments.delete(request.pane);
        break;
      case 'resize':
        if (attachment) attachment.size = request.size;
        pane?.resize(request.size);
        break;
      case 'input':
        // The pane sends its own focus reports, since it must do so even while no window shows it.
        if (FOCUS_REPORTS.includes(request.text)) break;
        this.panes.typing.recordKey(request.pane);
        pane?.type(Buffer.from(request.text, request.binary ? 'latin1' : 'utf8'));
        break;
      case 'history':
        attachment?.feed?.requestHistory();
        break;
      case 'ack':
        attachment?.feed?.ack(request.receipt);
        break;
    }
  }

  paneCreated(pane: Pane): void {
    this.start(pane, null);
  }

  close(): void {
    for (const { feed } of this.attachments.values()) feed?.close();
    this.attachments.clear();
  }

  private start(pane: Pane, from: Position | null): void {
    const attachment = this.attachments.get(pane.id);
    if (!attachment) return;
    attachment.feed?.close();
    if (attachment.size) pane.resize(attachment.size);
    attachment.feed = new Feed(pane, from, this.pacer, (event) =>
      this.post({ ...event, pane: pane.id, ticket: attachment.ticket }),
    );
  }
}
