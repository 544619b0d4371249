import { codeOf, UsageError } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { log } from "../base/log.ts";
import { startEditor } from "../editor/server.ts";
import { peekAtDatabase } from "../refresh/open-database.ts";
import { print } from "./output.ts";

export async function edit(
  home: Home,
  { port = 0, host = process.env.INFOSCRAPER_HOST || "127.0.0.1" }: { port?: number; host?: string },
): Promise<number> {
  if (port > 65535) throw new UsageError(`${port} is not a port. Use 1 to 65535.`);
  // A broken database is reported now, and not after the user has written a feed.
  peekAtDatabase(home).close();
  const stopAsked = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  const editor = await startEditor(home, port, host).catch((error) => {
    if (["EADDRNOTAVAIL", "ENOTFOUND", "EAI_AGAIN"].includes(`${codeOf(error)}`))
      throw new UsageError(`${host} is no address of this machine. For all of them, write --host 0.0.0.0.`);
    if (codeOf(error) !== "EADDRINUSE" && codeOf(error) !== "EACCES") throw error;
    throw new UsageError(`Port ${port} is not free. Choose another, or leave --port out.`);
  });
  print(editor.address);
  log(
    "Open this address in a browser, and keep it to yourself: it gives access to your files. Ctrl-C stops the editor.",
  );

  await stopAsked;
  await editor.close();
  // A slow source may still be answering.
  process.exit(0);
}
