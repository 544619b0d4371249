import dns from "node:dns";
import { onTestFinished, vi } from "vitest";
import { proxyEnv } from "../support/proxy.ts";

const { lookup } = dns;

/** `proxyEnv` for a command in this process: no name but localhost resolves for the rest of the test. */
export function onlyProxies(variables: Record<string, string> = {}) {
  const spy = vi.spyOn(dns, "lookup").mockImplementation((name, ...rest) => {
    if (/^(?:localhost|127\.0\.0\.\d)$/.test(name)) return lookup(name, ...rest);
    rest.at(-1)(Object.assign(new Error(name), { code: "ENOTFOUND" }));
  });
  onTestFinished(() => spy.mockRestore());
  return { env: proxyEnv({ ...variables, NODE_OPTIONS: "" }) };
}
