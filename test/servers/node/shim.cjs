// Starts the real server, as the npm package of one in another language does, and passes on how it ended.
const { execFileSync, spawn, spawnSync } = require('node:child_process');

const [, , style, program, ...args] = process.argv;
// The server is out of the probe's reach.
const env = { ...process.env, NODE_OPTIONS: '' };

if (style === 'spawnSync') {
  process.exit(spawnSync(program, args, { env, stdio: 'inherit' }).status ?? 1);
} else if (style === 'execFileSync') {
  execFileSync(program, args, { env, stdio: 'inherit' });
} else {
  const child = spawn(program, args, { env, stdio: ['pipe', 'inherit', 'inherit'] });
  process.stdin.pipe(child.stdin);
  child.on('exit', (code) => process.exit(code ?? 1));
}
