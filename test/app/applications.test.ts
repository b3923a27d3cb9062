import { expect, test } from 'vitest';
import { commandOfExec } from '../../src-main/launch/applications';

test.each([
  ['code --new-window %F', ['code', '--new-window']],
  ['"/opt/My App/run" --name %c %i "%u"', ['/opt/My App/run', '--name', 'Café 100%U']],
  ['sh -c "echo \\"\\$HOME\\" 5%%"', ['sh', '-c', 'echo "$HOME" 5%']],
  ["env A='b c' /opt/a\\ b --url=%u", ['env', 'A=b c', '/opt/a b', '--url=']],
])('the Exec line %s', (exec, words) => {
  expect(commandOfExec(exec, 'Café 100%U')).toEqual(words);
});
