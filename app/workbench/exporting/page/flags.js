// Telling a busy worker to stop. It hears no message, and a static host cannot ask for shared memory,
// but it can try to read a blob's address, which fails once whoever made it has taken it back.

const BETWEEN_LOOKS = 100;

export const raiseFlag = () => URL.createObjectURL(new Blob(["up"], { type: "text/plain" })); // or Firefox reads it as XML
export const lowerFlag = (flag) => URL.revokeObjectURL(flag);

/** Gives a function that tells whether the flag is down. It is cheap enough to call at any rate. */
export function watchFlag(flag, delay = 0) {
  let isDown = false;
  let next = Date.now() + delay;
  return () => {
    if (isDown || Date.now() < next) return isDown;
    try {
      const request = new XMLHttpRequest();
      request.open("GET", flag, false);
      request.send();
    } catch {
      isDown = true;
    }
    next = Date.now() + BETWEEN_LOOKS;
    return isDown;
  };
}
