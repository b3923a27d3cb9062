import { z } from 'zod';
import { quotePosix } from '../../shared/shell-words';
import { cliCommand, type Command } from '../define';
import { fieldsOf } from '../fields';

const SHELLS = ['bash', 'zsh', 'fish', 'powershell'] as const;
export type Shell = (typeof SHELLS)[number];

/**
 * What to offer, as words with their descriptions, at each place on a command line:
 * - `mullion tab`: its verbs, or a command's choices of argument;
 * - `mullion tab new -`: its flags;
 * - `mullion pane split --direction`: that flag's values.
 * Where the menu is empty the shell completes file names.
 */
type Menus = Map<string, Map<string, string>>;

/** `list` is a function because the registry that it returns holds this very command. */
export function completionsCommand(
  list: () => readonly Command[],
): Command<'completions', typeof input, { script: string }> {
  return cliCommand({
    name: 'completions',
    summary: 'Print a script that completes mullion commands in a shell.',
    grant: 'read',
    mcp: false,
    input,
    positional: ['shell'],
    run: ({ shell }) => ({ script: completionScript(shell, list()) }),
    print: ({ script }) => script,
  });
}

const input = z.strictObject({ shell: z.enum(SHELLS).describe('The shell to complete in.') });

export function completionScript(shell: Shell, commands: readonly Command[]): string {
  return { bash, zsh, fish, powershell }[shell](menusOf(commands));
}

function menusOf(commands: readonly Command[]): Menus {
  const menus: Menus = new Map();
  const at = (place: string): Map<string, string> => {
    const menu = menus.get(place) ?? new Map<string, string>();
    menus.set(place, menu);
    return menu;
  };

  for (const command of commands.filter(({ hidden }) => !hidden)) {
    let place = 'mullion';
    for (const word of command.name.split('.')) {
      const isVerb = `${place} ${word}` === `mullion ${command.name.replaceAll('.', ' ')}`;
      if (isVerb || !at(place).has(word)) at(place).set(word, isVerb ? command.summary : '');
      place += ` ${word}`;
    }
    at(place);
    for (const { key, flag, type, description, choices = [] } of fieldsOf(command)) {
      const isFlag = key !== command.trailing && !command.positional?.includes(key);
      if (isFlag) at(`${place} -`).set(flag, description);
      if (type === 'boolean') continue;
      const values = at(isFlag ? `${place} ${flag}` : place);
      for (const choice of choices) values.set(choice, '');
    }
  }
  for (const place of [...menus.keys()].filter((name) => !name.includes(' -'))) {
    at(`${place} -`).set('--json', 'Print one JSON value.').set('--help', 'Show help.');
  }
  at('mullion -').set('--version', 'Print the version.');
  return menus;
}

/** One line for each place, in a shell's own syntax. */
function table(menus: Menus, row: (place: string, entries: [string, string][]) => string): string {
  return [...menus].map(([place, menu]) => row(place, [...menu])).join('\n    ');
}

function bash(menus: Menus): string {
  const rows = table(menus, (place, entries) => {
    return `${quotePosix(place)}) menu=(${entries.map(([word]) => quotePosix(word)).join(' ')}) ;;`;
  });
  return `_mullion_menu() {
  case $1 in
    ${rows}
    *) return 1 ;;
  esac
}
_mullion() {
  local place=mullion word menu current=$2 previous=$3
  # Bash splits --flag=value at the equals sign.
  [[ $previous == = ]] && previous=\${COMP_WORDS[COMP_CWORD-2]}
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word == -- ]] && return
    [[ $word != -* ]] && _mullion_menu "$place $word" && place+=" $word"
  done
  if [[ $current == -* ]]; then _mullion_menu "$place -"
  else [[ $previous == --* ]] && _mullion_menu "$place $previous" || _mullion_menu "$place"
  fi
  COMPREPLY=()
  for word in "\${menu[@]}"; do [[ $word == "$current"* ]] && COMPREPLY+=("$word"); done
  return 0
}
complete -o default -F _mullion mullion`;
}

function zsh(menus: Menus): string {
  const rows = table(menus, (place, entries) => {
    const items = entries.map(([word, help]) => word.replaceAll(':', '\\:') + (help && `:${help}`));
    return `${quotePosix(place)}) menu=(${items.map(quotePosix).join(' ')}) ;;`;
  });
  return `#compdef mullion
_mullion_menu() {
  case $1 in
    ${rows}
    *) return 1 ;;
  esac
}
_mullion() {
  local place=mullion word previous=$words[CURRENT-1]
  local -a menu
  for word in "\${(@)words[2,CURRENT-1]}"; do
    [[ $word == -- ]] && { _files; return }
    [[ $word != -* ]] && _mullion_menu "$place $word" && place+=" $word"
  done
  if [[ $PREFIX == -* ]]; then _mullion_menu "$place -"
  else [[ $previous == --* ]] && _mullion_menu "$place $previous" || _mullion_menu "$place"
  fi
  if (( $#menu )); then _describe mullion menu; else _files; fi
}
# This file may be autoloaded from fpath, or sourced.
if [[ $funcstack[1] == _mullion ]]; then _mullion "$@"; else compdef _mullion mullion; fi`;
}

function fish(menus: Menus): string {
  const quote = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;
  const rows = table(menus, (place, entries) => {
    const print = entries.length > 0 ? `printf '%s\\t%s\\n' ${entries.flat().map(quote).join(' ')}` : 'true';
    return `case ${quote(place)}; ${print}`;
  });
  return `function __mullion_menu
  switch $argv[1]
    ${rows}
    case '*'; return 1
  end
end
function __mullion_choices
  set -l place mullion
  set -l words (commandline -opc)
  contains -- -- $words; and return
  for word in (string match -v -- '-*' $words[2..])
    __mullion_menu "$place $word" >/dev/null; and set place "$place $word"
  end
  if string match -q -- '-*' (commandline -ct)
    __mullion_menu "$place -"
  else
    string match -q -- '--*' $words[-1]; and __mullion_menu "$place $words[-1]"; or __mullion_menu $place
  end
end
complete -c mullion -n '__mullion_choices | count >/dev/null' -f -a '(__mullion_choices)'`;
}

function powershell(menus: Menus): string {
  // PowerShell also ends a string at a curly quote.
  const quote = (text: string): string => `'${text.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
  const rows = table(menus, (place, entries) => {
    const pairs = entries.map(([word, help]) => `${quote(word)} = ${quote(help || word)}`);
    return `${quote(place)} = [ordered]@{ ${pairs.join('; ')} }`;
  });
  return `Register-ArgumentCompleter -Native -CommandName mullion, mullion.cmd -ScriptBlock {
  param($current, $line, $cursor)
  $menus = @{
    ${rows}
  }
  $place = 'mullion'
  $previous = ''
  foreach ($element in $line.CommandElements | Select-Object -Skip 1) {
    if ($element.Extent.EndOffset -ge $cursor) { break }
    $previous = $element.Extent.Text
    if ($previous -eq '--') { return }
    if ($previous -notlike '-*' -and $menus.Contains("$place $previous")) { $place += " $previous" }
  }
  if ($current -like '-*') { $place += ' -' }
  elseif ($previous -like '--*' -and $menus.Contains("$place $previous")) { $place += " $previous" }
  $menus[$place].GetEnumerator() | Where-Object { $_.Key.StartsWith($current) } | ForEach-Object {
    [System.Management.Automation.CompletionResult]::new($_.Key, $_.Key, 'ParameterValue', $_.Value)
  }
}`;
}
