import { spawnSync } from "node:child_process";
import { memo } from "../../src/base/memo.ts";

/** The programs that tests run against, each with a command that succeeds if it is there. */
const TOOLS = {
  dovecot: { package: "dovecot-imapd", probe: ["/usr/sbin/dovecot", "--version"] },
  newsboat: { package: "newsboat", probe: ["newsboat", "--version"] },
  feedparser: { package: "python3-feedparser", probe: ["/usr/bin/python3", "-c", "import feedparser"] },
  xmllint: { package: "libxml2-utils", probe: ["xmllint", "--version"] },
  chromium: { package: "chromium", probe: ["chromium", "--version"] },
  nginx: { package: "nginx-light", probe: ["/usr/sbin/nginx", "-v"] },
  caddy: { package: "caddy", probe: ["caddy", "version"] },
  openssl: { package: "openssl", probe: ["openssl", "version"] },
};

const isMissing = memo((name: string) => spawnSync(TOOLS[name].probe[0], TOOLS[name].probe.slice(1)).status !== 0);

/** For `describe.skipIf(lacks("dovecot"))`. */
export const lacks = (...names: (keyof typeof TOOLS)[]) => names.some((name) => isMissing(name));

/** Vitest's global setup: says at the end what was skipped. */
export function teardown() {
  for (const [name, tool] of Object.entries(TOOLS)) {
    if (lacks(name as keyof typeof TOOLS))
      console.warn(`Skipped the tests that need ${name}. To run them: apt install ${tool.package}`);
  }
}
