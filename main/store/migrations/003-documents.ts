export const documents = `
  UPDATE saved_servers SET definition = json_object('id', id, 'target', definition -> '$.request.target');

  CREATE TABLE documents (
    server_id TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (server_id, name)
  ) STRICT;
`;
