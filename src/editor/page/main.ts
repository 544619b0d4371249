import { messageOf } from "../../base/errors.ts";
import { ask } from "./api.ts";
import { showStart } from "./start.ts";
import { Workbench } from "./workbench.ts";

const { url, newsletter, file, feed } = Object.fromEntries(new URLSearchParams(location.search));
try {
  if (file) new Workbench(await ask("open", { name: file, feed })).start();
  else if (url) new Workbench(await ask("create", { url })).start();
  else if (newsletter) new Workbench(await ask("create", { newsletter: JSON.parse(newsletter) })).start();
  else await showStart();
} catch (error) {
  await showStart({ url, problem: messageOf(error) });
}
