import { WorkbenchError } from '../../shared/errors.ts';
import { TerminalStyle } from '../report/terminal-style.ts';
import { describeScenarios, type KeyDoc, type ScenarioDoc } from '../workbench/load-config.ts';
import { printJson, screenOf } from './output.ts';

/** Lists them all, or one with its keys. */
export function listScenarios(type: string | undefined, { json }: { json?: boolean }): void {
  const all = describeScenarios();
  const chosen = all.filter((scenario) => type === undefined || scenario.type === type);
  if (chosen.length === 0) {
    throw new WorkbenchError({
      code: 'bad-usage',
      message: `There is no scenario "${type}".`,
      hint: `The scenarios are ${all.map((scenario) => scenario.type).join(', ')}.`,
    });
  }
  if (json) {
    printJson(chosen);
    return;
  }
  const style = new TerminalStyle(screenOf(process.stdout));
  const lines = type === undefined ? overview(all, style) : chosen.flatMap((one) => details(one, style));
  process.stdout.write(`${lines.join('\n')}\n`);
}

function overview(scenarios: readonly ScenarioDoc[], { colors }: TerminalStyle): string[] {
  const width = Math.max(...scenarios.map(({ type }) => type.length));
  return [
    ...scenarios.map(({ type, summary }) => `${colors.bold(type.padEnd(width))}  ${summary}`),
    '',
    colors.dim('For the keys of one: mcp-workbench list-scenarios TYPE'),
  ];
}

function details({ type, summary, keys }: ScenarioDoc, style: TerminalStyle): string[] {
  const keyLines = (key: KeyDoc, table: string): string[] => {
    const names = [`${table}${key.name}`, ...key.aliases].join(', ');
    const usual = key.default === undefined ? '' : ` = ${JSON.stringify(key.default)}`;
    const lead = `${style.colors.bold(names)}${key.required ? ' (required)' : usual}  `;
    return [
      ...style.paragraph(lead, `${key.description}${key.choices ? ` (${key.choices.join(', ')})` : ''}`),
      ...key.keys.flatMap((inner) => keyLines(inner, `${table}${key.name}.`)),
    ];
  };
  return [
    ...style.paragraph(`${style.colors.bold(type)}: `, summary),
    '',
    ...keys.flatMap((key) => keyLines(key, '')),
  ];
}
