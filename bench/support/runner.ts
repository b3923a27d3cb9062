import { availableParallelism, cpus, loadavg } from 'node:os';
import { type Bench, withBench } from './bench';
import { type Figure, formatTable, missesTarget } from './figure';

/** Runs each of `names` that starts with a `wanted` word, or all of them, prints one table, and exits. */
export async function runAll(
  names: string[],
  wanted: string[],
  run: (name: string, bench: Bench) => Promise<Figure[]>,
): Promise<never> {
  const unknown = wanted.find((word) => !names.some((name) => name.startsWith(word)));
  if (unknown) refuse(`There is nothing called ${unknown}. Choose from: ${names.join(', ')}.`);
  if (process.platform !== 'linux') refuse('This needs Linux: it reads /proc and starts an X server.');

  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)} before the run`;
  const figures: Figure[] = [];
  const failed: string[] = [];
  for (const name of names) {
    if (wanted.length > 0 && !wanted.some((word) => name.startsWith(word))) continue;
    console.error(`> ${name}`);
    try {
      figures.push(...(await withBench(name, (bench) => run(name, bench))));
    } catch (error) {
      console.error(error);
      failed.push(name);
    }
  }

  console.log(`\n${formatTable(figures)}\n\n${machine}; ${Math.round(process.uptime())} s in all.`);
  if (failed.length > 0) console.log(`Did not finish: ${failed.join(', ')}.`);
  process.exit(failed.length > 0 || figures.some(missesTarget) ? 1 : 0);
}

export function refuse(message: string): never {
  console.error(message);
  process.exit(3);
}
