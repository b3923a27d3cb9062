/**
 * The POSIX shell scripts that run on the host. Each pane has a private folder there, with a tmux server of its own,
 * so it shares no variable or option with another pane or with the user's tmux.
 */
import type { Environment } from '../shared/environment';
import { quotePosix } from '../shared/shell-words';

/** A key names a session's folder on the host. */
export interface SessionKeys {
  pane: string;
  /** Sessions that may be the pane's. The host knows which one is. */
  candidates: string[];
  /** For when none of them is. */
  key: string;
}

/** All that the host needs to know about a pane. */
export interface RemoteSession extends SessionKeys {
  /** The keys of the pane's earlier sessions, which must end before this one starts. */
  replaces: string[];
  folder: string;
  /** Null runs the user's shell. */
  command: string[] | null;
  variables: Environment;
}

/** The `mullion:key=value` lines of a script's output. Any other line comes from a login script, and is ignored. */
export type ScriptOutput = Partial<Record<string, string>>;

export const quoteFolder = (folder: string): string =>
  folder.startsWith('~') ? `"$HOME"${quotePosix(folder.slice(1))}` : quotePosix(folder);

// A command that ssh runs gets a bare PATH.
const FIND_TMUX = `tmux=$(PATH=$PATH:$HOME/.local/bin:/opt/homebrew/bin:/usr/local/bin; command -v tmux)`;

const PRELUDE = String.raw`
report() { printf '\nmullion:%s=%s\n' "$1" "$2"; }
fail() { report failure "$1"; exit; }
pane_of() { sed -n "s/^export MULLION_PANE='\(.*\)'$/\1/p" "$base/$1/program" 2>/dev/null | head -n 1; }
${FIND_TMUX}
report tmux "$tmux"
base=$(printenv TMUX_TMPDIR || echo /tmp)/mullion-$(id -u)
report base "$base"
mkdir -m 700 "$base" 2>/dev/null
[ ! -L "$base" ] && [ -O "$base" ] && chmod 700 "$base" || fail base`;

const sessionPrelude = ({ pane, candidates, key }: SessionKeys): string => `${PRELUDE}
key=${key}
for each in '' ${candidates.map(quotePosix).join(' ')}; do
  [ "$(pane_of "$each")" != ${quotePosix(pane)} ] || key=$each
done
dir=$base/$key`;

/** Makes tmux invisible: no keys, no status line, and lines scroll into the pane's own history. */
const TMUX_CONF = `set -g prefix None
set -g status off
set -g history-limit 10000
set -g set-titles on
set -g set-titles-string '#T'
set -s escape-time 10
set -sq focus-events on
set -sq extended-keys on
set -gq allow-passthrough on
set-hook -g alert-bell 'set -gF @rang_at "#{window_activity}"'
set -ga terminal-overrides ',*:Tc:smcup@:rmcup@:indn@'
`;

/** Runs on each connection, with the terminal. `$1` is the forwarded socket. */
const ATTACH = String.raw`dir=$(dirname "$0")
${FIND_TMUX}
pane_tmux() { "$tmux" -u -S "$dir/tmux" -f "$dir/tmux.conf" "$@"; }
clear_screen() { printf '\033[m\033[H\033[2J\033[3J'; }
scroll_into_history() { stty size | awk '{ while (--$1 > 0) print "" }'; }

# Programs keep one name for each socket, though every connection brings a new one.
ln -sf "$1" "$dir/coordination.sock"
[ -z "$SSH_AUTH_SOCK" ] || { ln -sf "$SSH_AUTH_SOCK" "$dir/agent.sock"; SSH_AUTH_SOCK=$dir/agent.sock; }
export MULLION_REMOTE="$dir" MULLION_TMUX="$tmux" INTERMUTE_SOCKET="$dir/coordination.sock" COLORTERM=truecolor
[ -n "$LC_ALL$LC_CTYPE$LANG" ] || export LANG=C.UTF-8

# Whoever removes this file starts the program, so it never runs twice.
if rm "$dir/unstarted" 2>/dev/null; then
  [ -n "$tmux" ] || exec sh "$dir/login"
  scroll_into_history
  pane_tmux new-session sh "$dir/login"
elif [ -n "$tmux" ] && pane_tmux has-session 2>/dev/null; then
  clear_screen
  if [ "$(pane_tmux display-message -p '#{history_size}')" != 0 ]; then
    pane_tmux capture-pane -p -e -J -S - -E -1
    scroll_into_history
  fi
  # tmux flags a bell only while it has no client, and a client outlives a link that died silently.
  # So a bell also rings again if no key or change of focus came after it.
  case $(pane_tmux display-message -p '#{window_bell_flag} #{>=:#{@rang_at},#{session_activity}}') in
    *1*) printf '\a' ;;
  esac
  pane_tmux attach-session -d
fi

# tmux can exit with the terminal still raw, and before the replies to its queries have arrived.
stty opost onlcr -echo
if [ -f "$dir/code" ]; then
  # tmux clears the screen as it exits.
  clear_screen
  printf '%s\033[m\n' "$(cat "$dir/text")"
  exit "$(cat "$dir/code")"
fi
pane_tmux has-session 2>/dev/null && exit 255
echo "This pane's session is gone from the host, which may have restarted."
exit 1
`;

/** A program gets the PATH that the user has at a prompt, where version managers put agents. */
const LOGIN = `case $SHELL in
  *csh) exec "$SHELL" -c 'exec sh "$MULLION_REMOTE/program"' ;;
  *) exec "$SHELL" -l -i -c 'exec sh "$MULLION_REMOTE/program"' ;;
esac
`;

function program({ folder, command, variables }: RemoteSession): string {
  const exports = Object.entries(variables).map(([name, value]) => `export ${name}=${quotePosix(value)}`);
  return String.raw`${exports.join('\n')}
dir=$MULLION_REMOTE tmux=$MULLION_TMUX
unset MULLION_REMOTE MULLION_TMUX
trap : INT QUIT
(cd ${quoteFolder(folder)} && exec ${command?.map(quotePosix).join(' ') ?? '"$SHELL" -l'})
code=$?
[ -n "$tmux" ] || exit $code
# Once tmux answers a query, it has read all that came before.
{ stty -icanon -echo min 0 time 20 && printf '\033[5n' && dd bs=64 count=1 >/dev/null; } 2>/dev/null
"$tmux" -S "$dir/tmux" capture-pane -p -e -J -S - >"$dir/text"
echo $code >"$dir/code"
`;
}

/** Reports `folder`, the real path of the first candidate that exists, and which tools are installed. */
export function preflightScript(candidates: string[]): string {
  return `${PRELUDE}
{ ${candidates.map((folder) => `cd ${quoteFolder(folder)}`).join(' || ')}; } 2>/dev/null || fail folder
report folder "$(pwd -P)"
report curl "$(command -v curl)"`;
}

/**
 * Reports `key` and `dir`, and `code` if the program has ended. With `mayStart`, a pane that has no session on the host
 * is set up to start one.
 */
export function prepareScript(session: RemoteSession, mayStart: boolean): string {
  const write = (name: string, text: string): string =>
    `printf %s ${quotePosix(text)} >"$dir/${name}" || fail base`;
  const setUp = `if [ ! -f "$dir/code" ] && ! "$tmux" -S "$dir/tmux" has-session 2>/dev/null; then
  (cd ${quoteFolder(session.folder)}) 2>/dev/null || { rm -rf "$dir"; fail folder; }
  ${write('program', program(session))}
  ${write('login', session.command ? LOGIN : 'exec sh "$MULLION_REMOTE/program"')}
  ${write('tmux.conf', TMUX_CONF)}
  infocmp tmux-256color >/dev/null 2>&1 && term=tmux-256color || term=screen-256color
  echo "set -g default-terminal $term" >>"$dir/tmux.conf"
  : >"$dir/unstarted"
fi`;
  return `${session.replaces.map(endScript).join('\n')}
${sessionPrelude(session)}
mkdir -p "$dir" || fail base
rm -f "$dir"/link-* "$dir/attach"
${write('attach', ATTACH)}
${mayStart ? setUp : ''}
report key "$key"
report dir "$dir"
[ ! -f "$dir/code" ] || report code "$(cat "$dir/code")"`;
}

/** Reports `folder`: the working directory of the pane's foreground program. */
export function currentFolderScript(keys: SessionKeys): string {
  return `${sessionPrelude(keys)}
report folder "$("$tmux" -u -S "$dir/tmux" display-message -p '#{pane_current_path}' 2>/dev/null)"`;
}

/** Reports each session's pane under the index of its key. */
export function ownersScript(keys: string[]): string {
  return [PRELUDE, ...keys.map((key, index) => `report ${index} "$(pane_of ${quotePosix(key)})"`)].join('\n');
}

export function endScript(key: string): string {
  return `${PRELUDE}
dir=$base/${quotePosix(key)}
"$tmux" -S "$dir/tmux" kill-server 2>/dev/null
rm -rf "$dir"`;
}
