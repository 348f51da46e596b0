export const HOSTILE =
  '<img src=x> [click](http://a.test) @someone \u001b]0;title\u0007\u001b[2J\u009b1m\u202e\r\n# heading ```';

/** A result with markup, quotes and characters that XML forbids wherever a server's text can land. */
export function withHostileText(result) {
  const text = `${HOSTILE} </script> ]]> "'\\ | & \0\uffff\ud800`;
  const location = { file: text, line: 1, function: text };
  const stack = { name: text, pid: 1, activity: 'crashed', count: 1, frames: [{ ...location, own: true }] };
  const evidence = {
    observations: [text],
    stderr: text,
    source: { first_line: 1, lines: [text] },
    stacks: [stack],
  };
  const finding = {
    kind: 'crashed',
    severity: 'error',
    tool: text,
    summary: text,
    hint: text,
    location,
    evidence,
  };
  const renamed = (items) => items.map((item) => ({ ...item, name: text }));
  return {
    ...result,
    summary: text,
    scenario: { ...result.scenario, tool: text },
    server: { command: text, args: [text], name: text, version: text, protocol_version: text },
    findings: [finding, finding],
    operations: renamed(result.operations),
    phases: renamed(result.phases),
    coverage: { called: [], not_called: [text] },
    notes: [text],
    tables: [{ title: text, columns: [text], rows: [[text]] }],
    grade: 'F',
  };
}
