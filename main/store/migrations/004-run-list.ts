/** The index spares a list the results, which are large. `run_changes` has each run's last start, end or deletion. */
export const runList = `
  ALTER TABLE runs ADD COLUMN tool TEXT;
  UPDATE runs SET tool = coalesce(request ->> '$.tool', request ->> '$.scenario.tool');

  CREATE INDEX run_list
    ON runs (id, started_at, status, scenario, server, tool, summary, duration_secs, owner_pid, updated_at);

  CREATE TABLE run_changes (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id TEXT NOT NULL UNIQUE
  ) STRICT;

  CREATE TRIGGER run_begun AFTER INSERT ON runs
    BEGIN REPLACE INTO run_changes (run_id) VALUES (new.id); END;
  CREATE TRIGGER run_ended AFTER UPDATE OF status ON runs
    BEGIN REPLACE INTO run_changes (run_id) VALUES (new.id); END;
  CREATE TRIGGER run_deleted AFTER DELETE ON runs
    BEGIN REPLACE INTO run_changes (run_id) VALUES (old.id); END;
`;
