// Telling a busy worker to stop. It hears no message, and a static host cannot ask for shared memory,
// but it can try to read a blob's address, which fails once whoever made it has taken it back.

const BETWEEN_LOOKS = { least: 100, most: 1000 };
const WORK_FOR_EACH_LOOK = 30; // a look waits for the page, which is slow on a busy machine

export const raiseFlag = () => URL.createObjectURL(new Blob(["up"], { type: "text/plain" })); // or Firefox reads it as XML
export const lowerFlag = (flag) => URL.revokeObjectURL(flag);

/** Gives a function that tells whether the flag is down. It is cheap enough to call at any rate. */
export function watchFlag(flag, delay = 0) {
  let isDown = false;
  let next = Date.now() + delay;
  return () => {
    const began = Date.now();
    if (isDown || began < next) return isDown;
    try {
      const request = new XMLHttpRequest();
      request.open("GET", flag, false);
      request.send();
    } catch {
      isDown = true;
    }
    const work = WORK_FOR_EACH_LOOK * (Date.now() - began);
    next = Date.now() + Math.min(Math.max(work, BETWEEN_LOOKS.least), BETWEEN_LOOKS.most);
    return isDown;
  };
}
