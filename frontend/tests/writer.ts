import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Serves one reply to every question, as a writer's server would, until it is closed. */
export async function scriptedWriter(content: string) {
  const server = createServer((_, response) =>
    response.end(`data: ${JSON.stringify({ choices: [{ delta: { content }, finish_reason: 'stop' }] })}\n\n`),
  ).unref();
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  return { address: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close: () => server.close() };
}
