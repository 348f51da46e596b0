import prettyMs from 'pretty-ms';

export function countOf(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatMs(ms: number): string {
  return ms < 10 ? `${Number(ms.toFixed(2))}ms` : prettyMs(Math.round(ms));
}
