import type { Database } from 'better-sqlite3';
import { type SavedServer, savedServerSchema } from '../../shared/api.ts';
import { openDatabase } from './database.ts';

/** The servers in the window's rail. It stores what it is given: the caller takes the secrets out. */
export class SavedServers {
  readonly #database: Database;

  private constructor(database: Database) {
    this.#database = database;
  }

  static async open(): Promise<SavedServers> {
    return new SavedServers(await openDatabase());
  }

  /** Oldest first. A row that this version cannot read is left out and left alone. */
  list(): SavedServer[] {
    return this.#database
      .prepare<[], string>('SELECT definition FROM saved_servers ORDER BY rowid')
      .pluck()
      .all()
      .flatMap((definition) => savedServerSchema.safeParse(JSON.parse(definition)).data ?? []);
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
    this.#database.prepare('DELETE FROM saved_servers WHERE id = ?').run(id);
  }

  close(): void {
    this.#database.close();
  }
}
