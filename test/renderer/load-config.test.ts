import fc from 'fast-check';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { describeScenarios, describeTables, reviewConfig } from '../../main/workbench/load-config.ts';
import { complete, hover } from '../../renderer/load/assistant.ts';
import { withEndingsOf, withLineFeeds } from '../../renderer/load/line-endings.ts';
import { holdsNull, tomlValue } from '../../renderer/load/toml/write.ts';

const docs = { tables: describeTables(), scenarios: describeScenarios() };
const tools = [
  { name: 'search', inputSchema: { properties: { query: { description: 'What to find.' }, page: {} } } },
  { name: 'read', inputSchema: { properties: { id: {} } } },
];
const atBar = (marked: string) => [marked.replace('|', ''), marked.indexOf('|')] as const;

test.each([
  ['[|', 'thresholds', 'type'],
  ['[[scenario.|]]\n[scenario]\ntype = "sustained"', 'patterns', 'duration'],
  ['[scenario]\ntype = "|"', '"soak"', '"search"'],
  ['[scenario]\n|\ntype = "spike"', 'warmup', 'duration'],
  ['[scenario]\ntype = "soak"\nrate = 1.5 # [server]\n|', 'duration', 'rate'],
  [
    "scenario.type = 'ramp'\nscenario.breaking_point = { max_error_rate = 0.1, | }",
    'max_p99_latency',
    'max_error_rate',
  ],
  ['[output]\nformats = [\n  "json",\n  |\n]', '"junit"', 'report_dir'],
  ['[validation]\nstrict = t|', 'true', '"true"'],
  ['[[thresholds.tool_slos]]\ntool = "a"\n[[thresholds.tool_slos]]\n|', 'tool', 'error_rate'],
  ['[scenario]\ntool = "se|', '"search"', '"soak"'],
  ['[scenario]\ntool = "search"\n[scenario.args]\npage = """\n[server]\n"""\n|', 'query', 'page'],
  ['[[scenario.patterns]]\nsteps = [\n{ tool = "search" },\n{ tool = "read", args = { | } }]', 'id', 'query'],
])('%j offers %s and not %s', async (marked, offered, withheld) => {
  const labels = (await complete(docs, async () => tools, ...atBar(marked))).map(({ label }) => label);
  expect(labels).toContain(offered);
  expect(labels).not.toContain(withheld);
});

test('help comes from the schema or the tool, and a comment has none', async () => {
  const help = (marked: string) => hover(docs, tools, ...atBar(marked))?.markdown.replaceAll('\\', '');
  expect(help('[thresholds]\nhang_t|imeout = "1s"')).toMatch(/A call is slow.*By default "5s"/s);
  expect(help('[scenario]\ntool = "search"\nargs.qu|ery = "a"')).toBe('What to find.');
  expect(await complete(docs, async () => tools, ...atBar('[server]\n# comm|'))).toEqual([]);
});

test("a review names the text's own server without its secrets, even beside an error", async () => {
  const scenario = '[scenario]\ntype = "soak"\ntool = "a"\n';
  expect(await reviewConfig(scenario, 'a')).toEqual({ diagnostics: [] });
  const own = await reviewConfig(
    `${scenario}rat = 1\n[server]\nurl = "https://u:hunter22@a.example/mcp"`,
    'a',
  );
  expect(own).toMatchObject({ diagnostics: [{ line: 4 }], ownServer: expect.stringContaining('a.example') });
  expect(own.ownServer).not.toContain('hunter22');
  expect(await reviewConfig('a = 30s', 'a')).toMatchObject({
    unreadable: true,
    diagnostics: [{ line: 1, message: expect.stringContaining('Put a duration in quotes') }],
  });
});

test('arguments read back as they were written', () => {
  const value = fc.jsonValue({ stringUnit: 'binary' }).map((json) => JSON.parse(JSON.stringify(json)));
  const readsBack = (args) => {
    const read = parse(`args = ${tomlValue(args)}`).args;
    expect(JSON.stringify(read)).toBe(JSON.stringify(args));
  };
  fc.assert(
    fc.property(
      value.filter((args) => !holdsNull(args)),
      readsBack,
    ),
    { seed: 1 },
  );
  readsBack({ id: 2 ** 60, 'a.b': '\x7f' });
});

test('lines keep their endings, and a new one ends like the first', () => {
  const original = 'a\r\n\nb\n\r\nc';
  expect(withEndingsOf(original, withLineFeeds(original))).toBe(original);
  expect(withEndingsOf(original, 'new\nb\nc')).toBe('new\r\nb\nc');
});
