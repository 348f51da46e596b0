export const savedServers = `
  CREATE TABLE saved_servers (
    id TEXT PRIMARY KEY,
    definition TEXT NOT NULL
  ) STRICT;
`;
