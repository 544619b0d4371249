/** Fetches the lengths of enclosures. Podcast apps want them, and pages do not give them. */
import pLimit from "p-limit";
import { messageOf } from "../base/errors.ts";
import { count } from "../base/log.ts";
import { DAY } from "../base/time.ts";
import { isPlayable, mediaTypeOf } from "../model/enclosures.ts";
import { LIMITS } from "../model/limits.ts";
import { messageMasker } from "../secrets/mask.ts";
import { retryTimeOf } from "../sources/failures.ts";
import { expectPage, request, type Session } from "../sources/http/client.ts";
import { enclosuresToMeasure, type Measure, saveMeasure } from "../store/enclosures.ts";
import { addJob } from "../store/jobs.ts";
import { type Refresh, retrySoon, sessionOf } from "./state.ts";

/** How long one answer is waited for, and for how long a refresh goes on asking. */
const SECONDS = 5;
const TRIES = 3;

/** Asks for the lengths that admitted items lack. An item is published whether or not that works. */
export async function fetchEnclosureLengths(refresh: Refresh): Promise<void> {
  const { db, feed, reads } = refresh;
  const problems: string[] = [];
  const deadline = performance.now() + SECONDS * 1000;
  const jobs = enclosuresToMeasure(db, feed, refresh.now);
  await pLimit(LIMITS.requestsPerHost).map(jobs, async ({ item, source: key, failures, task }) => {
    if (performance.now() > deadline) return retrySoon(refresh);
    try {
      const source = feed.sources.find((each) => each.key === key);
      saveMeasure(db, feed.id, item, await measure(task.url, sessionOf(refresh, source)));
    } catch (error) {
      if (reads.signal?.aborted) return;
      problems.push(messageMasker(feed.secrets)(messageOf(error)));
      const retryAt = retryTimeOf(error);
      if (!retryAt && failures + 1 >= TRIES) saveMeasure(db, feed.id, item, task);
      else if (!retryAt) addJob(db, item, "measure", task, failures + 1);
      // A host that always sends Retry-After must not replace the feed's schedule for ever.
      else if (refresh.added > 0 || refresh.now - (refresh.before.lastNew ?? 0) < DAY) retrySoon(refresh, retryAt);
    }
  });
  if (problems.length > 0)
    refresh.remarks.push(`the length of ${count(problems.length, "enclosure")} is not known: ${problems[0]}`);
}

/** Requests one byte, since many hosts refuse HEAD on a signed address. The body is never read. */
async function measure(url: string, session: Session): Promise<Measure> {
  const { host } = new URL(url);
  const patience = AbortSignal.timeout(SECONDS * 1000);
  const signal = AbortSignal.any(session.signal ? [session.signal, patience] : [patience]);
  const asked = { headers: { range: "bytes=0-0", accept: "*/*" }, wants: () => false };
  const response = await request({ ...session, signal, purpose: "link" }, url, asked).catch((error) => {
    throw patience.aborted ? new Error(`${host} did not answer in ${SECONDS} s.`) : error;
  });
  expectPage(response);

  const { status, headers } = response;
  const type = mediaTypeOf(response.url, headers["content-type"]);
  if (type === "text/html") throw new Error(`${host} gave a page in its place.`);
  const length = Number(status === 206 ? headers["content-range"]?.split("/")[1] : headers["content-length"]);
  if (!Number.isSafeInteger(length) || length <= 0) throw new Error(`${host} does not say it.`);
  return { url, length, type: isPlayable(type) ? type : undefined };
}
