export const MAX_HEAD_BYTES = 16 * 1024;

const PLAIN_HEAD = /^(?:GET|POST) [!-~]+ HTTP\/1\.1\r\n(?:[\w-]+: [!-~](?:[ -~]*[!-~])?\r\n)*\r\n/;

export class HttpRequest {
  readonly method: string;
  readonly url: string;
  /** HTTP/1.0 has no chunks, and is not kept alive. */
  readonly takesChunks: boolean;
  body = '';
  readonly #headers: string[];

  /** The headers are lower-case names and values in turn. */
  constructor(method: string, url: string, headers: string[], takesChunks: boolean) {
    this.method = method;
    this.url = url;
    this.#headers = headers;
    this.takesChunks = takesChunks;
  }

  get keepAlive(): boolean {
    return this.takesChunks && !this.header('connection')?.toLowerCase().includes('close');
  }

  header(name: string): string | undefined {
    const headers = this.#headers;
    for (let index = 0; index < headers.length; index += 2) {
      if (headers[index] === name) return headers[index + 1];
    }
    return undefined;
  }
}

/**
 * The request, if the bytes are exactly one small and ordinary one. Nearly all are, and a parser that can stop at any
 * byte would add a fifth or more to the CPU time of answering them. Any doubt about where it ends is the parser's.
 */
export function plainRequest(bytes: Buffer): HttpRequest | undefined {
  const head = bytes.length <= MAX_HEAD_BYTES ? PLAIN_HEAD.exec(bytes.toString('latin1'))?.[0] : undefined;
  if (head === undefined) return undefined;
  const headers: string[] = [];
  for (let start = head.indexOf('\n') + 1; start < head.length - 2; ) {
    const colon = head.indexOf(':', start);
    const end = head.indexOf('\r', colon);
    headers.push(head.slice(start, colon).toLowerCase(), head.slice(colon + 2, end));
    start = end + 2;
  }
  const space = head.indexOf(' ');
  const request = new HttpRequest(
    head.slice(0, space),
    head.slice(space + 1, head.indexOf(' ', space + 1)),
    headers,
    true,
  );
  const whole = (request.header('content-length') ?? '0') === String(bytes.length - head.length);
  const twoLengths = headers.indexOf('content-length') !== headers.lastIndexOf('content-length');
  if (!whole || twoLengths || headers.includes('transfer-encoding')) return undefined;
  request.body = bytes.toString('utf8', head.length);
  return request;
}
