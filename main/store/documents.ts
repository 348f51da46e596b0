import type { Database } from './database.ts';

/** What the window keeps for one server, by name. It stores what it is given: the caller takes the secrets out. */
export class Documents {
  readonly #database: Database;
  readonly #serverId: string;

  constructor(database: Database, serverId: string) {
    this.#database = database;
    this.#serverId = serverId;
  }

  get<Value>(name: string): Value | undefined {
    const text = this.#database
      .prepare<[string, string], string>('SELECT value FROM documents WHERE server_id = ? AND name = ?')
      .pluck()
      .get(this.#serverId, name);
    return text === undefined ? undefined : JSON.parse(text);
  }

  set(name: string, value: unknown): void {
    this.#database
      .prepare('INSERT OR REPLACE INTO documents (server_id, name, value) VALUES (?, ?, ?)')
      .run(this.#serverId, name, JSON.stringify(value));
  }

  delete(name: string): void {
    this.#database
      .prepare('DELETE FROM documents WHERE server_id = ? AND name = ?')
      .run(this.#serverId, name);
  }
}
