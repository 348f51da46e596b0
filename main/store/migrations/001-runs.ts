export const runs = `
  CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    started_at TEXT NOT NULL,
    status TEXT NOT NULL,
    scenario TEXT NOT NULL,
    server TEXT NOT NULL,
    summary TEXT,
    duration_secs REAL,
    owner_pid INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    request TEXT NOT NULL,
    result TEXT
  ) STRICT;

  CREATE TABLE frames (
    id INTEGER PRIMARY KEY,
    run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    frame TEXT NOT NULL
  ) STRICT;

  CREATE INDEX frames_by_run ON frames (run_id);
`;
