/**
 * Ports for the tests' servers. Those that the system picks will not do: it picks one twice, so a server inherits what
 * the process remembers of an earlier one, and it gives a free one to another worker before the test has taken it.
 */
import { once } from "node:events";
import { createServer } from "node:net";

/** Each worker has a range of its own, below those that the system picks from. */
const SIZE = 1500;
const FIRST = 20_000 + SIZE * ((Number(process.env.VITEST_POOL_ID) - 1) % 8);
let turn = process.pid;

/** Starts the server on a port that is new to this process, and gives the port. */
export async function listen(server, host = "127.0.0.1") {
  for (let tries = 1; ; tries++) {
    const port = FIRST + (turn++ % SIZE);
    try {
      await once(server.listen(port, host), "listening");
      return port;
    } catch (error) {
      if (error.code !== "EADDRINUSE" || tries === SIZE) throw error;
    }
  }
}

export async function freePort() {
  const server = createServer();
  const port = await listen(server);
  await once(server.close(), "close");
  return port;
}
