/** Slips that show on the line where the parser stopped. The first that matches is given. */
const LINE_HINTS: readonly [RegExp, string][] = [
  [/\0/, 'The file is UTF-16 with no byte-order mark, or is not text. Save it as UTF-8.'],
  [/\r/, 'Its lines end in a bare carriage return. Save it with LF or CRLF line ends.'],
  [
    /^\s*(?:\{|"[^"]*"\s*:|[\w-]+:(?:\s|$)|---)/,
    'This looks like JSON or YAML. A config is TOML: key = value.',
  ],
  [/^\s*```/, 'Remove the ``` lines, which belong to Markdown.'],
  [/^\s*(?:\/\/|;)/, 'A comment starts with #.'],
  [/^[^"'#]*[“”‘’„«»]|[“‘„«][^"']*[”’“»]\s*[,\]}]/, 'The line has curly quotes. Type straight ones: "text".'],
  [
    /^[^"'#]*[^\S \t]|\u200B/,
    'The line has an invisible character, such as a no-break space. Type it again.',
  ],
  [
    /"[^"]*(?:[A-Za-z]:|[^\\])\\(?![\\"btnfr]|u[\da-fA-F]{4})/,
    "In double quotes a backslash starts an escape. Put a Windows path in single quotes: 'C:\\servers\\a.py'.",
  ],
  [/=\s*[\d.]+\s*(?:ms|s|m|h|min|secs?)\b/, 'Put a duration in quotes: "30s".'],
  [/=\s*[\d.]+\s*%/, 'Write a share as a number from 0 to 1: 0.01 is 1%.'],
  [/=\s*-?\d+,\d/, 'Write a number with a point and no commas: 0.5, 10000.'],
  [/[{,]\s*"?[\w-]+"?\s*:/, 'A table has = where JSON has a colon: args = { query = "x" }.'],
  [/=\s*(?:True|False|TRUE|FALSE)\b/, 'Write true and false in lower case.'],
  [/=\s*(?:null|None)\b/, 'TOML has no null. Leave the key out.'],
  [/^[^=]*=\s*(?!true|false)[A-Za-z./$]/, 'Put text in quotes: key = "text".'],
];

export function syntaxHint(text: string, line: number): string {
  const source = text.split(/\r?\n/)[line - 1] ?? '';
  return (
    LINE_HINTS.find(([slip]) => slip.test(source))?.[1] ??
    'Look there, and on the line before, for an open quote or bracket, a missing comma, or a key or table given twice.'
  );
}
