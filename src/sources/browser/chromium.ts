import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Browser } from "playwright-core";
import { messageOf } from "../../base/errors.ts";
import { lazy } from "../../base/lazy.ts";
import { SourceError } from "../failures.ts";

const playwright = lazy<typeof import("playwright-core")>("playwright-core");

const IDLE = 30_000;
const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** The browser itself reaches nothing: every request of a page is made for it, under the same guards as any other. */
const OFFLINE = [
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--no-proxy-server",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
];

export function findChromium(): string | undefined {
  const named = process.env.INFOSCRAPER_CHROMIUM;
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return (named ? [named] : NAMES.flatMap((name) => folders.map((folder) => join(folder, name)))).find((path) =>
    existsSync(path),
  );
}

let shared: Promise<Browser> | undefined;
let users = 0;
let idleTimer: NodeJS.Timeout | undefined;

/** Works with the one browser, which starts on demand and closes when it has been idle. */
export async function withBrowser<Result>(work: (browser: Browser) => Promise<Result>): Promise<Result> {
  clearTimeout(idleTimer);
  users++;
  try {
    shared = shared?.then((browser) => (browser.isConnected() ? browser : launch()), launch) ?? launch();
    return await work(await shared);
  } finally {
    if (--users === 0) idleTimer = setTimeout(closeBrowser, IDLE).unref();
  }
}

export async function closeBrowser(): Promise<void> {
  const closing = shared;
  shared = undefined;
  await closing?.then((browser) => browser.close()).catch(() => {});
}

async function launch(): Promise<Browser> {
  const executablePath = findChromium();
  const named = process.env.INFOSCRAPER_CHROMIUM;
  if (!executablePath)
    throw new SourceError(
      named
        ? `INFOSCRAPER_CHROMIUM names ${named}, which does not exist. Set it to Chromium's path.`
        : "rendering needs Chromium, and there is none. Install it (`apt install chromium`), or set INFOSCRAPER_CHROMIUM to its path.",
    );
  // Chromium's sandbox does not start as root.
  const chromiumSandbox = process.getuid?.() !== 0;
  const options = { executablePath, args: OFFLINE, chromiumSandbox, handleSIGINT: false, handleSIGTERM: false };
  return playwright()
    .chromium.launch(options)
    .catch((error) => {
      throw new SourceError(`Chromium (${executablePath}) did not start. ${whyNotStarted(messageOf(error))}`);
    });
}

/** The error is a log of the whole launch, in which the cause comes late. */
function whyNotStarted(log: string): string {
  const library = log.match(/error while loading shared libraries: ([^:\s]+)/)?.[1];
  if (library) return `It lacks ${library}: install that, or Chromium from your system's packages.`;
  if (/No usable sandbox|sandboxing failed|Failed to move to new namespace|SUID sandbox/i.test(log))
    return "Its sandbox cannot run here: install chromium-sandbox, or allow unprivileged user namespaces.";
  if (/EACCES/.test(log)) return "It may not be run by this user: check its permissions.";
  if (/signal=SIGKILL|Timeout \d+ms exceeded/.test(log))
    return "It was killed or too slow. The usual cause is too little memory: free some.";
  const said = log.match(/\[err\] (.{1,200}?)(?= \[pid=| Call log:| - |$)/)?.[1];
  return `${said ? `It said "${said}". ` : ""}Run it with --headless to see why, or set INFOSCRAPER_CHROMIUM to another.`;
}
