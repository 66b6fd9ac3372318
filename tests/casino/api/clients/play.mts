// Plays a hand and reads lists with the types that openapi-typescript generated. Its arguments are play.py's.
import createClient from "openapi-fetch";
import type { components, paths } from "./schema.js";

declare const process: { argv: string[] };

// Only a path whose GET answers with `results` fits.
type ListPath = {
  [P in keyof paths]: paths[P] extends { get: { responses: { 200: { content: { "application/json": { results: unknown[] } } } } } }
    ? P
    : never;
}[keyof paths];
type List = { id: string; path: ListPath; parameters: { slug: string; hand_id: string; player_id: string } };

const [baseUrl, token, key, lists] = process.argv.slice(2);
const [player, operator] = [token, key].map((secret) =>
  createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${secret}` } }),
);
const bet = (ante: number) => player.POST("/api/v1/hands", { body: { table: "ultimate-solo", bets: { ante } } });

let hand = (await bet(1000)).data;
while (hand?.status === "open") {
  const body = { street: hand.street, action: hand.seats[0].actions[0] };
  hand = (await player.POST("/api/v1/hands/{hand_id}/actions", { params: { path: { hand_id: hand.id } }, body })).data;
}
const minimum: number | undefined = (await bet(1)).error?.minimum;

// Fields that have defaults may be left out.
export const optional: [components["schemas"]["LiveBet"], components["schemas"]["Payment"]] = [{ bets: {} }, { amount: 1 }];

const counts: Record<string, number | undefined> = {};
for (const { id, path, parameters } of JSON.parse(lists) as List[]) {
  const client = path.includes("/operator/") ? operator : player;
  const { data } = await client.GET(path, { params: { path: parameters } });
  counts[id] = data?.results.length;
}
console.log(JSON.stringify({ status: hand?.status, minimum, counts }));
