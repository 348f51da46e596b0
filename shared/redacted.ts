/** What stands in place of a secret in everything that is stored or shown. */
export const REDACTED = '[redacted]';
