/** A row is a batch of lines, as nothing reaches SQLite once per call. */
export const traffic = `
  CREATE TABLE traffic (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    lines TEXT NOT NULL
  ) STRICT;

  CREATE INDEX traffic_by_run ON traffic (run_id);
`;
