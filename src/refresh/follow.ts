import pLimit from "p-limit";
import { messageOf } from "../base/errors.ts";
import { versionOf } from "../base/hash.ts";
import { count } from "../base/log.ts";
import { DAY } from "../base/time.ts";
import type { Article } from "../extract/article.ts";
import type { FurtherPage } from "../extract/further-pages.ts";
import type { Fields } from "../model/index.ts";
import { LIMITS } from "../model/limits.ts";
import { LoginRefused, retryTimeOf } from "../sources/failures.ts";
import { fetchLinked } from "../sources/web.ts";
import { type FollowJob, followedOf, linksToFollow, saveFollowed } from "../store/follow.ts";
import { extractedFields } from "../store/items.ts";
import { addJob } from "../store/jobs.ts";
import { instructionsOf } from "./extract.ts";
import { comeBack, fail, type Refresh, secretsOf, sessionOf } from "./state.ts";

const TRIES = 3;
/** For so long, waiting for a host uses up no try. */
const LONGEST_WAIT = DAY;

/**
 * Reads the links of new items, which wait for that, and of those whose `<follow>` was added or edited.
 * An article that lacks a further page is published, and read again. After `tries` failures an item goes on as it stands.
 */
export async function followLinks(refresh: Refresh, tries = TRIES): Promise<void> {
  const { db, feed, now, reads } = refresh;
  const problems: string[] = [];
  await pLimit(LIMITS.requestsPerHost).map(linksToFollow(db, feed.id), async (job) => {
    const { waitsSince = now } = job.task;
    /** Notes a failure, and says whether the link is tried again. With a single try, as in a preview, nothing waits. */
    const putOff = (error: unknown) => {
      const retryAt = tries > 1 && now - waitsSince < LONGEST_WAIT ? retryTimeOf(error) : undefined;
      if (!retryAt && job.failures + 1 >= tries) return false;
      addJob(
        db,
        job.item,
        "follow",
        retryTimeOf(error) ? { ...job.task, waitsSince } : job.task,
        job.failures + (retryAt ? 0 : 1),
      );
      comeBack(refresh, retryAt);
      return true;
    };
    try {
      const { fields, failure } = await readArticle(refresh, job);
      db.transaction(() => {
        saveFollowed(db, job, failure ? fullerOf(refresh, job, fields) : fields, now);
        if (failure) putOff(failure);
      });
    } catch (error) {
      if (reads.signal?.aborted) return;
      // Only the user can mend that, so it fails the feed.
      if (error instanceof LoginRefused) fail(refresh, error);
      else problems.push(messageOf(error));
      if (!putOff(error)) saveFollowed(db, job, undefined, now);
    }
  });
  if (problems.length > 0)
    refresh.remarks.push(`${count(problems.length, "link")} could not be followed: ${problems[0]}`);
}

/** A later try may fail at an earlier page, and must not take back what was published. */
function fullerOf({ db }: Refresh, { item, task }: FollowJob, fields: Fields): Fields {
  const before = followedOf(db, item);
  const isFuller = (before.fields.description?.length ?? 0) > (fields.description?.length ?? 0);
  return isFuller && before.version === versionOf(task.pattern) ? before.fields : fields;
}

/** An article's further pages are added to its text. One that fails leaves those before it. */
async function readArticle(refresh: Refresh, job: FollowJob): Promise<{ fields: Fields; failure: unknown }> {
  const item = extractedFields(refresh.db, job.item);
  let failure: unknown;
  let { fields, further } = await readPage(refresh, job, item);
  const texts = [fields.description];
  const cutShort = (why: string) => refresh.remarks.push(`"${item.title}" ends at page ${texts.length}: ${why}`);
  while (further) {
    if (texts.length === LIMITS.articlePages) {
      cutShort(`no more than ${LIMITS.articlePages} pages of an article are joined`);
      break;
    }
    const next: Article | undefined = await readPage(refresh, job, item, further).catch((error) => {
      if (refresh.reads.signal?.aborted) throw error;
      cutShort(messageOf(error));
      failure = error;
      return undefined;
    });
    // Some sites answer any page number with the same page.
    if (!next?.fields.description || texts.includes(next.fields.description)) break;
    texts.push(next.fields.description);
    further = next.further;
  }
  return { fields: texts.length > 1 ? { ...fields, description: texts.join("\n") } : fields, failure };
}

async function readPage(
  refresh: Refresh,
  { task: follow, source: key }: FollowJob,
  item: Fields,
  further?: FurtherPage,
): Promise<Article> {
  const { feed, patterns, now } = refresh;
  const source = feed.sources.find((each) => each.key === key);
  const url = further?.url ?? follow.url;
  const document = await fetchLinked(url, sessionOf(refresh, source), source, follow.recipients !== undefined);
  if (!document) return { fields: {} };
  return patterns.run(
    "article",
    {
      document,
      follow,
      item,
      instructions: { ...instructionsOf(feed, now, secretsOf(refresh)), values: source?.values },
      further,
    },
    feed,
  );
}
