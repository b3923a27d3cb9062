import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { PNG } from 'pngjs';

/** Pixels read from the screen. Colours are lower-case `#rrggbb`. */
export class Picture {
  /** `bgrx` has four bytes a pixel, the order in which both X11 and GDI deliver them. */
  constructor(
    readonly width: number,
    readonly height: number,
    private readonly bgrx: Buffer,
  ) {}

  colourAt(x: number, y: number): string {
    return toHex(this.rgb(y * this.width + x));
  }

  /** The fraction of pixels that have exactly this colour. */
  share(colour: string): number {
    const wanted = Number.parseInt(colour.slice(1), 16);
    let hits = 0;
    for (let index = 0; index < this.area; index++) if (this.rgb(index) === wanted) hits++;
    return hits / this.area;
  }

  /** Every colour in it, the commonest first. A blank window has one. */
  colours(): string[] {
    const counts = new Map<number, number>();
    for (let index = 0; index < this.area; index++) {
      const rgb = this.rgb(index);
      counts.set(rgb, (counts.get(rgb) ?? 0) + 1);
    }
    return [...counts].sort((a, b) => b[1] - a[1]).map(([rgb]) => toHex(rgb));
  }

  equals(other: Picture): boolean {
    return this.bgrx.equals(other.bgrx);
  }

  rgba(): Buffer {
    const bytes = Buffer.alloc(this.area * 4, 0xff);
    for (let index = 0; index < this.area; index++) bytes.writeUIntBE(this.rgb(index), index * 4, 3);
    return bytes;
  }

  /** Writes a PNG. */
  save(file: string): void {
    const png = new PNG({ width: this.width, height: this.height });
    png.data = this.rgba();
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, PNG.sync.write(png, { colorType: 2, filterType: 2 }));
  }

  private get area(): number {
    return this.width * this.height;
  }

  private rgb(index: number): number {
    return this.bgrx.readUInt32LE(index * 4) & 0xffffff;
  }
}

function toHex(rgb: number): string {
  return `#${rgb.toString(16).padStart(6, '0')}`;
}
