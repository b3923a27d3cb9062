// Repaints a terminal for ever, as a working agent does. `spinner` redraws a status box ten times a second and
// prints a line each second, and `full` redraws every row in many colours twenty times a second.
// It reads which one from a file, so that a pane can change its load. An empty file is no load.
const { readFileSync, watchFile, writeSync } = process.getBuiltinModule('node:fs');

const WORDS = 'reading editing src/router.ts tests passed function return const await import'.split(' ');
const RATES = { spinner: 10, full: 20 };
const [file] = process.argv.slice(2);

let seed = 1;
const random = (count) => (seed = (seed * 48271) % 0x7fffffff) % count;

function colouredLine(columns) {
  let line = '';
  for (let used = 0; used < columns - 20;) {
    const word = WORDS[random(WORDS.length)];
    line += `\x1b[38;5;${30 + random(190)}m${word}\x1b[0m `;
    used += word.length + 1;
  }
  return line;
}

function painter(load, columns, rows) {
  const lines = Array.from({ length: 200 }, () => colouredLine(columns));
  const edge = '─'.repeat(columns - 3);
  if (load === 'full') {
    return (frame) =>
      `\x1b[H${Array.from({ length: rows - 1 }, (_, row) => `${lines[(frame + row) % 200]}\x1b[K`).join('\n')}`;
  }
  return (frame) =>
    `${'\x1b[2K\x1b[1A'.repeat(5)}\x1b[2K\x1b[G${frame % 10 ? '' : `${lines[frame % 200]}\n`}` +
    `\x1b[33m${'·✢✳✶✻✽'[frame % 6]} Thinking… (${frame} tokens)\x1b[0m\n` +
    `╭${edge}╮\n│ > ${' '.repeat(columns - 6)}│\n╰${edge}╯\n  ? for shortcuts\n`;
}

let timer;
function restart() {
  clearTimeout(timer);
  const load = readFileSync(file, 'utf8');
  if (!load) return;
  writeSync(1, `\x1b[2J\x1b[${process.stdout.rows}H`);
  const paint = painter(load, process.stdout.columns, process.stdout.rows);
  const period = 1000 / RATES[load];
  // Agents do not paint in step.
  const started = performance.now() + Math.random() * period;
  const step = (frame) => {
    process.stdout.write(paint(frame));
    timer = setTimeout(step, started + (frame + 1) * period - performance.now(), frame + 1);
  };
  step(0);
}

watchFile(file, { interval: 500 }, restart);
process.stdout.write('ready\n');
