export interface Link {
  id?: string;
  uri: string;
}

const MAX_LINK_LENGTH = 8192;
const MAX_LINKS = 10_000;
const MAX_TOTAL_LENGTH = 2 * 1024 * 1024;

/**
 * The targets of a terminal's OSC 8 links, by the number that its cells hold. It replaces xterm's own
 * table, which grows for ever while a program redraws a link in place, and visits every link on every scroll.
 */
export class LinkTable {
  /** Least recently used first. */
  private readonly numbers = new Map<string, number>();
  private readonly links = new Map<number, string>();
  private totalLength = 0;
  private lastNumber = 0;

  /** Zero is no link. */
  add({ id, uri }: Link): number {
    if (uri.length + (id?.length ?? 0) > MAX_LINK_LENGTH) return 0;
    const json = JSON.stringify({ id, uri });
    const known = this.numbers.get(json);
    const number = known ?? ++this.lastNumber;
    if (known) this.numbers.delete(json);
    else this.totalLength += json.length;
    this.numbers.set(json, number);
    this.links.set(number, json);
    if (this.numbers.size > MAX_LINKS || this.totalLength > MAX_TOTAL_LENGTH) this.evictOldest();
    return number;
  }

  get(number: number): Link | undefined {
    const json = this.links.get(number);
    return json === undefined ? undefined : (JSON.parse(json) as Link);
  }

  /** A tenth at a time, as finding the start of a Map gets slower with each entry deleted there. */
  private evictOldest(): void {
    for (const [json, number] of this.numbers) {
      if (this.numbers.size <= MAX_LINKS * 0.9 && this.totalLength <= MAX_TOTAL_LENGTH * 0.9) return;
      this.numbers.delete(json);
      this.links.delete(number);
      this.totalLength -= json.length;
    }
  }
}
