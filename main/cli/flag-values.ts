import { InvalidArgumentError } from 'commander';

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(value);
}

export function seconds(ms: number): string {
  return `${ms / 1_000}s`;
}
