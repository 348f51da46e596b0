import { parentPort, workerData as sound } from 'node:worker_threads';

function search() {
  while (!sound);
}
search();
parentPort.postMessage('found');
