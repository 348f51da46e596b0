import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import Ajv from 'ajv';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { configJsonSchema } from '../../main/load/config/json-schema.ts';
import { describeScenarios, describeTables } from '../../main/load/config/key-docs.ts';
import { MAX_CONFIG_MIB } from '../../main/load/config/toml.ts';
import { workloadFields } from '../../main/load/workload/settings.ts';
import type { KeyDoc } from '../../shared/config-help.ts';
import { projectRoot } from '../support/files.ts';

// To write both files again: npx vitest run test/load/config-reference.test.ts --update

const PAGE = join(projectRoot, 'docs', 'config.md');
const SCHEMA = join(projectRoot, 'resources', 'schemas', 'config.schema.json');
const GENERATED = /(?<=<!-- Generated from here on\. [^>]*-->\n)[\s\S]*/;

function formatted(text: string, file: string) {
  const biome = createRequire(import.meta.url).resolve('@biomejs/biome/bin/biome');
  const options = { cwd: projectRoot, input: text, encoding: 'utf8' } as const;
  return execFileSync(process.execPath, [biome, 'format', `--stdin-file-path=${file}`], options);
}

const code = (text: string) => `\`${text}\``;

function row({ name, aliases, required, default: usual, description, choices }: KeyDoc) {
  const names = [name, ...aliases].map(code).join(', ');
  const fallback = required ? 'required' : usual === undefined ? '' : code(JSON.stringify(usual));
  const values = choices ? ` Values: ${choices.map(code).join(', ')}.` : '';
  return `| ${names} | ${fallback} | ${description}${values} |`;
}

/** A table of the keys, and then one for each key that has keys of its own. */
function keyTables(keys: KeyDoc[], path: string): string[] {
  return [
    ['| Key | Default | Meaning |', '| - | - | - |', ...keys.map(row)].join('\n'),
    ...keys
      .filter((key) => key.keys.length > 0)
      .flatMap((key) => [
        `In ${code(`${path}.${key.name}`)}:`,
        ...keyTables(key.keys, `${path}.${key.name}`),
      ]),
  ];
}

function reference() {
  const isCallKey = ({ name }: KeyDoc) => name in workloadFields;
  const holdsLoad = (keys: KeyDoc[]) => keys.some(({ name }) => name === 'patterns');
  const scenarios = describeScenarios();
  const callKeys = scenarios.find(({ keys }) => holdsLoad(keys))?.keys.filter(isCallKey) ?? [];
  return [
    '## Tables',
    ...describeTables().flatMap(({ name, description, keys }) => [
      `### ${code(`[${name}]`)}`,
      description,
      ...keyTables(keys, name),
    ]),
    '## Scenarios',
    ...scenarios.flatMap(({ type, summary, keys }) => [
      `### ${code(type)}`,
      holdsLoad(keys) ? `${summary} It also takes the keys of [a workload](#workloads).` : summary,
      ...keyTables(holdsLoad(keys) ? keys.filter((key) => !isCallKey(key)) : keys, 'scenario'),
    ]),
    '## Workloads',
    'These keys of `[scenario]` say what a load calls.',
    ...keyTables(callKeys, 'scenario'),
  ].join('\n\n');
}

test('the reference page is up to date', async () => {
  const page = readFileSync(PAGE, 'utf8');
  expect(page).toMatch(GENERATED);
  expect(page).toContain(`${MAX_CONFIG_MIB} MiB`);
  const fresh = page.replace(GENERATED, () => `\n${reference()}\n`);
  await expect(formatted(fresh, PAGE)).toMatchFileSnapshot(PAGE);
});

test('the published schema is up to date', async () => {
  await expect(formatted(JSON.stringify(configJsonSchema(), null, 2), SCHEMA)).toMatchFileSnapshot(SCHEMA);
});

test('every key has a description', () => {
  const undescribed = (keys: KeyDoc[]): string[] =>
    keys.flatMap((key) => [...(key.description ? [] : [key.name]), ...undescribed(key.keys)]);
  expect(undescribed([...describeTables(), ...describeScenarios().flatMap(({ keys }) => keys)])).toEqual([]);
});

test('an editor accepts the example by the schema, and marks a misspelt key', () => {
  const isValid = new Ajv({ validateFormats: false }).compile(configJsonSchema());
  const example = readFileSync(join(projectRoot, 'resources', 'examples', 'bench.toml'), 'utf8');
  expect(isValid(parse(example))).toBe(true);
  for (const key of ['command =', 'duration =', 'error_rate =']) {
    expect(isValid(parse(example.replace(`\n${key}`, `\nx${key}`)))).toBe(false);
  }
});
