export { type Config, readConfig } from '../load/config/index.ts';
export { ConfigError, type Diagnostic, diagnosticLine } from '../load/config/problem.ts';
