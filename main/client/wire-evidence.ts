const MAX_SAMPLES = 5;

/** Counts every occurrence and keeps the first few, unredacted and in memory only. */
class Tally {
  count = 0;
  readonly samples: string[] = [];

  add(text: string): void {
    this.count += 1;
    if (this.samples.length < MAX_SAMPLES) this.samples.push(text);
  }
}

/** What a stock client would drop without a word. */
export class WireEvidence {
  /** Lines or events that are not JSON-RPC. */
  readonly noise = new Tally();
  /** The noise that has a JSON-RPC message somewhere inside it, which is therefore lost. */
  readonly garbled = new Tally();
  /** Replies whose id belongs to no request in flight. */
  readonly unknownIds = new Tally();

  addNoise(text: string): void {
    this.noise.add(text);
    if (text.includes('"jsonrpc"')) this.garbled.add(text);
  }
}
