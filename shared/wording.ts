import prettyMs from 'pretty-ms';

export function countOf(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatMs(ms: number): string {
  return ms < 10 ? `${Number(ms.toFixed(2))}ms` : prettyMs(Math.round(ms));
}

/** Three digits, so that one failure in a million does not read as 0%. */
export function formatShare(share: number): string {
  return share.toLocaleString('en-US', { style: 'percent', maximumSignificantDigits: 3 });
}

export function formatRate(perSecond: number): string {
  return perSecond.toLocaleString('en-US', { maximumFractionDigits: perSecond < 100 ? 1 : 0 });
}
