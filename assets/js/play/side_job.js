// Follows one job about the game on screen (components/play/side_jobs.py).
import { release, viewer } from "../playback/source.js";
import { poll } from "../shell/poll.js";
import { ask } from "../shell/server.js";
import { update } from "../shell/state.js";

/**
 * Returns `follow(job)`, which drops the job before. Answers are merged into a job until it is done.
 * @param {string} name of the question
 * @param {(refusal: any) => object} failed gives what to merge in place of an answer
 */
export function sideJob(name, failed) {
  let [job, asked] = /** @type {any[]} */ ([]);
  const wake = poll(async () => {
    // Letting go waits until here, since a question in flight would start the job again.
    if (asked !== job && asked?.key && !asked.done) await release(asked.key);
    const mine = (asked = job);
    if (!mine || mine.done) return;
    const answer = ask(name, { ...mine.question, key: mine.key, viewer });
    Object.assign(mine, await answer.catch((refusal) => ({ done: true, ...(mine === job && failed(refusal)) })));
    update();
    return (mine.rest = Math.min(1000, 1.4 * (mine.rest ?? 70)));
  });
  return (next) => ((job = next), wake(), next);
}
