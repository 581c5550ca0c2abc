// On the list of a rater's sessions: work that only this browser holds, even of a session that no longer opens.
import { byId } from "../labels/elements.js";
import { listOfTitles, noticeWith } from "./notices.js";
import { confirmDiscarding, download, entriesIn, readStored, removeStored } from "./unsent.js";

const root = byId("unsent");
const { prefix, ratingUrl, sessions } = root.dataset;
// A key goes on with the session's id and time, and ends with that of the page which wrote it.
const sessionOf = ([key]) => key.slice(0, key.lastIndexOf("."));

for (const [session, pairs] of Map.groupBy(readStored(prefix), sessionOf)) {
  const stored = new Map(pairs);
  const entries = entriesIn(stored);
  if (!entries.length) continue;
  const name = entries[0].session ? `“${entries[0].session}”` : "a session";
  const id = session.slice(prefix.length).split(".")[0];
  const notice = noticeWith("error", [`Some of your work in ${name} is only in this browser: `, ...listOfTitles(entries), "."], {
    ...(sessions.split(" ").includes(id) && { "Open and send": () => location.assign(ratingUrl.replace("/0/", `/${id}/`)) }),
    Download: () => download(entries),
    Discard: () => confirmDiscarding() && (removeStored(stored), notice.remove()),
  });
  root.append(notice);
  root.hidden = false;
}
