import { fullFormats } from 'ajv-formats/dist/formats.js';

interface Format {
  /** Ordinary values, as unlike each other as may be. */
  examples: string[];
  /** What a generator's pattern for the format takes, if not the examples. */
  asPatterned?: string[];
  shortest: number;
  longest?: number;
  /** A pattern that only values of the format match, for when no example will do. */
  shape?: string;
  /** A format that takes every value of this one. */
  within?: string;
}

const WEB_ADDRESS = '^[a-z]+://[a-z]+(\\.[a-z]+)*(/[a-z0-9.]+)*$';
const ADDRESSES = ['https://example.com/a', 'http://example.org:8080/A_b?c=1#d', 'ftp://example.net/a.txt'];

/** The formats that count as constraints. Any other is an annotation. */
export const FORMATS: ReadonlyMap<string, Format> = new Map(
  Object.entries({
    date: { examples: ['2024-01-31', '1999-12-01'], shortest: 10, longest: 10 },
    time: {
      examples: ['12:30:00Z', '23:59:59.123+02:00'],
      asPatterned: ['12:30:00', '23:59:59.123'],
      shortest: 9,
    },
    base64: { examples: ['YQ==', 'TUNQ+/09'], shortest: 0, shape: '^(YWJj)*$' },
    'date-time': {
      examples: ['2024-01-31T12:30:00Z', '1999-12-01T23:59:59.123Z'],
      shortest: 20,
      shape: '^2024-01-31T12:30:00(\\.\\d+)?(Z|[+-]02:00)$',
    },
    duration: { examples: ['P1D', 'PT1H30M', 'P2W'], shortest: 3 },
    email: {
      examples: ['user@example.com', 'First.Last+tag_1@mail.example-2.org'],
      shortest: 5,
      shape: '^[a-z0-9]+@[a-z]+(\\.[a-z]+)+$',
    },
    hostname: {
      examples: ['example.com', 'Host-1'],
      shortest: 1,
      longest: 254,
      shape: '^[a-z]{1,30}(\\.[a-z]{1,30})*$',
    },
    ipv4: { examples: ['192.0.2.1', '203.0.113.255'], shortest: 7, longest: 15 },
    ipv6: { examples: ['2001:db8::1', '2001:0DB8:0:0:0:0:0:FFFF'], shortest: 2, longest: 45 },
    uri: { examples: [...ADDRESSES, 'urn:a:b'], shortest: 2, shape: WEB_ADDRESS, within: 'uri-reference' },
    url: { examples: ADDRESSES, shortest: 10, shape: WEB_ADDRESS },
    'uri-reference': { examples: ['/a/b', ...ADDRESSES], shortest: 0, shape: '^[a-z/]*$' },
    uuid: {
      examples: ['3f2b8c1e-9d4a-4b6f-8a57-0c1d2e3f4a5b', '018F4E2A-7C3B-7D10-9E55-A1B2C3D4E5F6'],
      shortest: 36,
      longest: 36,
      shape: '^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-8[0-9a-f]{3}-[0-9a-f]{12}$',
    },
  }),
);

export function hasFormat(name: string, text: string): boolean {
  const definition = fullFormats[(name === 'base64' ? 'byte' : name) as keyof typeof fullFormats];
  const test = typeof definition === 'object' && 'validate' in definition ? definition.validate : definition;
  return test instanceof RegExp ? test.test(text) : (test as (text: string) => boolean)(text);
}
