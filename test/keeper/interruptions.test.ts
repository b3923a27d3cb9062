import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { RecentExits } from '../../src-main/keeper/panes/recent-exits';
import { jobLine } from '../../src-main/model/job-line';
import { eventually } from '../support/eventually';
import { buildKeeper, newHome } from './support';

beforeAll(buildKeeper);

test.each([
  ['attach exit:0 5001 lost', 'confirmed'],
  ['attach exit:0 4000 lost', 'interrupted'],
  ['attach exit:143 5001', 'confirmed'],
  ['attach exit:1 quit', 'confirmed'],
  ['attach lost 4000 exit:0', 'interrupted'],
  ['attach lost 5001 exit:0 5001', 'confirmed'],
  ['attach lost attach quit exit:0 5001', 'confirmed'],
  ['attach quit exit:0 5001', 'confirmed'],
  ['exit:0 2000 exit:129 2000 exit:1', 'interrupted interrupted interrupted'],
])('%s: %s', (script, expected) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const verdicts: string[] = [];
  const exits = new RecentExits<string>({
    confirmed: () => verdicts.push('confirmed'),
    interrupted: () => verdicts.push('interrupted'),
  });
  for (const word of script.split(' ')) {
    if (word === 'attach') exits.appAttached();
    else if (word === 'quit' || word === 'lost') exits.appDetached(word);
    else if (word.startsWith('exit')) exits.add(word, Number(word.slice(5)));
    else vi.advanceTimersByTime(Number(word));
  }
  expect([verdicts.join(' '), exits.isEmpty]).toEqual([expected, true]);
});

describe.runIf(process.platform === 'linux')('after the keeper is killed', () => {
  test('a confirmed exit stands, and each shell has its command from the process', async () => {
    const { connect, spec, folder } = newHome();
    const first = await connect();
    await first.keeper.spawn(spec('ended', 'echo over; exit 7'));
    await eventually(() => first.latest('ended')?.exitCode).toBe(7);
    first.keeper.disconnect();

    const script = 'cd /; echo "$ rm -rf fake"; echo up$((6*7)); read -r line';
    const awkward = ['sh', '-c', script, "it's", 'a\\b !x', '', '$(touch pwned)', '*', '~'];
    const cases: [line: string, command?: string[]][] = [
      [jobLine({ command: awkward, cwd: folder }, folder), awkward],
      [`perl -e '$0 = "npm run dev"; $| = 1; print "up", 42; sleep 50'`, ['npm', 'run', 'dev']],
      [`sh -c '${script}' | cat`],
      [`sh -c '${script}' $'\\r'`],
      [`(${script})`],
      ['echo up$((6*7))'],
    ];
    const { keeper, seen } = await connect();
    for (const [index, [line]] of cases.entries()) {
      await keeper.spawn(spec(`p${index}`));
      await keeper.send(`p${index}`, line, { enter: true });
      await eventually(() => keeper.read(`p${index}`)).toContain('up42');
      await keeper.inspect(`p${index}`);
    }
    const terminals = join(folder, 'terminals');
    const saved = () =>
      readdirSync(terminals)
        .filter((name) => name.endsWith('.json'))
        .map((name) => readFileSync(join(terminals, name), 'utf8'));
    await eventually(() => saved().filter((text) => text.includes('up42')).length).toBe(cases.length);
    await eventually(() => saved().filter((text) => text.includes('"job"')).length).toBe(2);
    process.kill(keeper.pid, 'SIGKILL');
    await eventually(() => seen.lost).toBe(1);

    const next = (await connect()).keeper;
    expect(await next.list()).toMatchObject([{ id: 'ended', exitCode: 7 }]);
    for (const [index, [, command]] of cases.entries()) {
      expect((await next.spawn(spec(`p${index}`))).lostJob).toEqual(command && { command, cwd: folder });
    }
  });
});
