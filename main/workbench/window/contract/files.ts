import { stat } from 'node:fs/promises';
import { extname } from 'node:path';
import type { Contract } from '../../../../shared/contract.ts';
import { inStableOrder } from '../../../contract/stable-order.ts';
import { redactUrl } from '../../../redaction/redact-url.ts';
import type { ContractReport } from '../../../report/contract/facts.ts';
import { renderContractHtml } from '../../../report/contract/html.ts';
import { renderContractMarkdown } from '../../../report/contract/markdown.ts';
import { renderJson } from '../../../report/render-report.ts';
import { writeOutput } from '../../../write-file.ts';
import { readContract, writeContract } from '../../contracts/files.ts';

/** In the order of a snapshot, so that the two line up. Another program may have kept a URL's token. */
export async function importContract(file: string): Promise<Contract> {
  const { server, takenAt = (await stat(file)).mtime.toISOString(), ...contract } = await readContract(file);
  const isUrl = server?.includes('://') && URL.canParse(server);
  return inStableOrder({ server: server && isUrl ? redactUrl(server) : server, takenAt, ...contract });
}

/** What came in mcp-regression-lab's format leaves in it, as ours would claim that the tools have no outputs. */
export async function exportContract(file: string, contract: Contract): Promise<void> {
  const { server, takenAt, tools, inputsOnly } = contract;
  await (inputsOnly
    ? writeOutput(file, renderJson({ server, takenAt, tools }))
    : writeContract(file, contract));
}

export async function exportReport(file: string, report: ContractReport): Promise<void> {
  const render = { '.md': renderContractMarkdown, '.json': renderJson }[extname(file).toLowerCase()];
  await writeOutput(file, await (render ?? renderContractHtml)(report));
}
