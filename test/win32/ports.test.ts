import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { listenersAt } from '../../src-main/projects/ports/listeners';
import { onWine } from './support';

const SERVER = `require('net').createServer().listen(0, process.argv[1], function () {
  console.log(String(this.address().port));
});`;

test.each(['127.0.0.1', '::1'])(
  "a listener on %s is found, and belongs to its program's pane",
  async (address) => {
    const child = spawn(process.execPath, ['-e', SERVER, address]);
    try {
      const port = Number(String(await once(child.stdout, 'data')));
      expect(await listenersAt('', [])).toContainEqual({ port, pane: null });
      // Wine's table gives every socket the owner 0.
      if (onWine) return;
      expect(await listenersAt('', [{ id: 'p-a', pid: child.pid! }])).toContainEqual({ port, pane: 'p-a' });
    } finally {
      child.kill();
    }
  },
);
