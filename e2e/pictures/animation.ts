import { writeFileSync } from 'node:fs';
import gifenc from 'gifenc';
import type { Desktop, Rect } from '../support';

const { GIFEncoder, applyPalette, quantize } = gifenc;
/** A screenshot leaves the pointer out. */
const ARROW = [
  '#',
  '##',
  '#.#',
  '#..#',
  '#...#',
  '#....#',
  '#.....#',
  '#......#',
  '#.......#',
  '#........#',
  '#.....####',
  '#..#..#',
  '#.# #..#',
  '##  #..#',
  '     #..#',
  '     ###',
];
/** The palette's last entry stands for "as in the frame before". */
const UNCHANGED = 255;

/** Records a part of the real screen, a frame at a time. */
export class Animation {
  private readonly frames: { rgba: Buffer; delay: number }[] = [];

  constructor(
    private readonly desktop: Desktop,
    private readonly region: Rect,
  ) {}

  capture(delay: number): void {
    const { region, desktop } = this;
    const rgba = desktop.screen.capture(region).rgba();
    const tip = desktop.input.position();
    for (const [row, line] of ARROW.entries()) {
      for (const [column, mark] of [...line].entries()) {
        const at = 4 * ((tip.y - region.y + row) * region.width + tip.x - region.x + column);
        if (mark !== ' ') rgba.fill(mark === '#' ? 0 : 255, at, at + 3);
      }
    }
    this.frames.push({ rgba, delay });
  }

  save(file: string): void {
    const { width, height } = this.region;
    const sample = Buffer.concat([0, this.frames.length >> 1].map((index) => this.frames[index].rgba));
    const palette = quantize(new Uint8Array(sample), UNCHANGED);
    const fullPalette = [...palette, ...Array(256 - palette.length).fill([0, 0, 0])];
    const gif = GIFEncoder();
    let before: Uint8Array | undefined;
    for (const { rgba, delay } of this.frames) {
      const indices: Uint8Array = applyPalette(new Uint8Array(rgba), palette);
      const changes = indices.map((index, at) => (index === before?.[at] ? UNCHANGED : index));
      const options = { delay, transparent: true, transparentIndex: UNCHANGED, dispose: 1 };
      gif.writeFrame(changes, width, height, { ...options, palette: before ? undefined : fullPalette });
      before = indices;
    }
    gif.finish();
    writeFileSync(file, gif.bytes());
  }
}
