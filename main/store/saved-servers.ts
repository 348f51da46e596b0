import type { SavedServer } from '../../shared/api/app.ts';
import type { Database } from './database.ts';

/** The servers in the window's rail. It stores what it is given: the caller takes the secrets out. */
export class SavedServers {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Oldest first. */
  list(): SavedServer[] {
    return this.#database
      .prepare<[], string>('SELECT definition FROM saved_servers ORDER BY rowid')
      .pluck()
      .all()
      .map((definition) => JSON.parse(definition));
  }

  save(server: SavedServer): void {
    this.#database
      .prepare(
        `INSERT INTO saved_servers (id, definition) VALUES (?, ?)
         ON CONFLICT (id) DO UPDATE SET definition = excluded.definition`,
      )
      .run(server.id, JSON.stringify(server));
  }

  delete(id: string): void {
    this.#database.transaction(() => {
      this.#database.prepare('DELETE FROM documents WHERE server_id = ?').run(id);
      this.#database.prepare('DELETE FROM saved_servers WHERE id = ?').run(id);
    })();
  }
}
