// This tab's own decisions, which are all that U takes back. A copy of the tab starts with none.

import { send } from "./server.js";

const KEY = `mine ${location.pathname}`;
const wasReloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
if (!wasReloaded) sessionStorage.removeItem(KEY);

// Each is a decision's id, with the address at which it was made.
const mine = () => JSON.parse(sessionStorage.getItem(KEY)) ?? [];
const keep = (decisions) => sessionStorage.setItem(KEY, JSON.stringify(decisions));
const forget = (id) => keep(mine().filter((decision) => decision.id !== id));

export const myLast = () => mine().at(-1);

export function remember(id) {
  forget(id);
  keep([...mine(), { id, address: location.hash }]);
}

export async function takeBack(id) {
  try {
    const answer = await send("/api/undo", { decision: id });
    forget(id);
    return answer;
  } catch (error) {
    if (/does not name/.test(error.message)) forget(id); // someone else took it back
    throw error;
  }
}
