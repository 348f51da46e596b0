export const newRun = (id: string, request = {}) => ({
  id,
  started_at: '2027-01-01T00:00:00Z',
  scenario: 's',
  server: 'x',
  request,
});

export const frameAt = (at_ms: number) => ({
  at_ms,
  phase: 'starting',
  calls: [],
  pings: [],
  stderr: [],
  resources: [],
});
