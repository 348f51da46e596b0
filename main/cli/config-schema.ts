import { configJsonSchema } from '../workbench/load-config.ts';
import { printJson } from './output.ts';

export function printConfigSchema(): void {
  printJson(configJsonSchema());
}
