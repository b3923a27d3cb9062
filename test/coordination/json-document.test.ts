import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { JsonDocument } from '../../src-main/hook-setup/json-document';
import { scratch } from '../support/scratch';

test.each(['\n', '\r\n'])(
  "another program's file is unchanged after an entry is added and removed, with %j",
  (end) => {
    const original = ['{', '    "hooks": [', '        "theirs" // Mine', '    ] // Also mine', '}', ''].join(
      end,
    );
    const file = join(scratch(), 'settings.json');
    writeFileSync(file, original);
    const document = new JsonDocument(file, z.unknown());

    document.set(['hooks', -1], { command: 'ours' });
    document.set(['servers', 'mullion'], true);
    expect(document.content).toEqual({ hooks: ['theirs', { command: 'ours' }], servers: { mullion: true } });
    expect(document.changes()).toMatchObject([
      { content: expect.stringContaining(`"theirs", // Mine${end}`) },
    ]);

    document.remove(['hooks', 1]);
    document.remove(['servers', 'mullion']);
    expect(document.changes()).toEqual([]);
  },
);
