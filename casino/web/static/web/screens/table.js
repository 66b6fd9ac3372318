import { api } from "../lib/api.js";
import { session, visitIn } from "../session.js";
import { liveTable } from "../table/live.js";
import { openSoloHand, soloTable } from "../table/solo.js";

export async function tableScreen(/** @type {Visit} */ visit) {
  const table = await api.get(`/tables/${visit.id}`);
  await visitIn(visit, table.currency);
  const { me } = session;
  if (!me) return table.mode === "live" ? liveTable(visit, table, null) : location.replace("#/login");
  // A solo hand is played out even if its table has since been made a live one.
  const solo = table.mode === "solo" || (await openSoloHand())?.table === table.slug;
  await (solo ? soloTable : liveTable)(visit, table, me);
}
