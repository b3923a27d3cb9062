/** Append only: a database's version is how many of these it has had. Times are Unix milliseconds. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE projects (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    key TEXT UNIQUE,
    root TEXT UNIQUE,
    folds_case INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;

  -- Neither here nor in locks is the newest row ever deleted, so no number is used twice.
  CREATE TABLE events (
    cursor INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    type TEXT NOT NULL,
    project INTEGER NOT NULL,
    details TEXT NOT NULL
  ) STRICT;
  CREATE INDEX conflicts ON events (project, cursor) WHERE type = 'coordination.conflict';

  CREATE TABLE locks (
    id INTEGER PRIMARY KEY,
    project INTEGER NOT NULL,
    scope TEXT NOT NULL,
    type TEXT NOT NULL,
    owner TEXT NOT NULL,
    pattern TEXT NOT NULL,
    glob TEXT NOT NULL,
    anchor TEXT NOT NULL,
    tail TEXT NOT NULL,
    exclusive INTEGER NOT NULL,
    reason TEXT NOT NULL,
    ttl_seconds INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    renewed_at INTEGER NOT NULL,
    expires_at INTEGER,
    released_at INTEGER
  ) STRICT;
  CREATE INDEX unreleased_locks ON locks (project, anchor, tail) WHERE released_at IS NULL;
  CREATE INDEX unreleased_tails ON locks (project, tail) WHERE released_at IS NULL;
  CREATE TRIGGER release_is_final BEFORE UPDATE ON locks WHEN OLD.released_at IS NOT NULL
    BEGIN SELECT RAISE(ABORT, 'a released lock never changes'); END;

  CREATE TABLE waiters (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project INTEGER NOT NULL,
    type TEXT NOT NULL,
    owner TEXT NOT NULL,
    pattern TEXT NOT NULL,
    glob TEXT NOT NULL,
    exclusive INTEGER NOT NULL,
    reason TEXT NOT NULL,
    process TEXT NOT NULL,
    since INTEGER NOT NULL,
    lease_ends_at INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE agents (
    project INTEGER NOT NULL REFERENCES projects,
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    session_id TEXT NOT NULL DEFAULT '',
    token TEXT UNIQUE,
    capabilities TEXT NOT NULL DEFAULT '[]',
    metadata TEXT NOT NULL DEFAULT '{}',
    status TEXT NOT NULL DEFAULT 'active',
    focus_state TEXT NOT NULL DEFAULT 'unknown',
    policy TEXT NOT NULL DEFAULT 'open',
    live_policy TEXT NOT NULL DEFAULT 'contacts_only',
    created_at INTEGER NOT NULL,
    last_seen INTEGER NOT NULL,
    PRIMARY KEY (id, project)
  ) STRICT;
  CREATE INDEX agent_names ON agents (project, name COLLATE NOCASE);

  CREATE TABLE window_identities (
    id TEXT PRIMARY KEY,
    project INTEGER NOT NULL REFERENCES projects,
    window_uuid TEXT NOT NULL,
    agent_id TEXT NOT NULL,
    display_name TEXT NOT NULL,
    tmux_target TEXT,
    is_pane INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    last_active_at INTEGER NOT NULL,
    expires_at INTEGER,
    UNIQUE (project, window_uuid)
  ) STRICT;

  CREATE TABLE contacts (
    project INTEGER NOT NULL REFERENCES projects,
    agent TEXT NOT NULL,
    contact TEXT NOT NULL,
    PRIMARY KEY (project, agent, contact)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE messages (
    cursor INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    project INTEGER NOT NULL REFERENCES projects,
    kind TEXT NOT NULL,
    thread_id TEXT NOT NULL,
    sender TEXT NOT NULL,
    recipients TEXT NOT NULL,
    subject TEXT NOT NULL,
    topic TEXT NOT NULL,
    importance TEXT NOT NULL,
    ack_required INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (id, project)
  ) STRICT;
  CREATE INDEX threads ON messages (thread_id, project);
  CREATE INDEX topics ON messages (project, topic);
  CREATE INDEX outboxes ON messages (project, sender, created_at);

  CREATE TABLE deliveries (
    agent TEXT NOT NULL,
    project INTEGER NOT NULL,
    message INTEGER NOT NULL REFERENCES messages,
    kind TEXT NOT NULL,
    poke_pending INTEGER NOT NULL,
    read_at INTEGER,
    acked_at INTEGER,
    PRIMARY KEY (agent, project, message)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX recipients ON deliveries (message);
  `,
  `
  CREATE TABLE owner_checkouts (
    project INTEGER NOT NULL,
    owner TEXT NOT NULL,
    checkout TEXT NOT NULL,
    PRIMARY KEY (project, owner, checkout)
  ) STRICT, WITHOUT ROWID;
  `,
];
