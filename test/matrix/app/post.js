/** The result of `probe`, or its error. */
async function reportOf(probe) {
  try {
    return await probe();
  } catch (error) {
    return { error: `${error}` };
  }
}

/** In a page: sends a report to the test. */
export async function post(probe) {
  await fetch('/result', { method: 'POST', body: JSON.stringify(await reportOf(probe)) });
}

/** In a Worker: sends a report to the page. */
export async function answer(probe) {
  postMessage(await reportOf(probe));
}

/** The first message of a Worker. */
export const answerOf = (worker) =>
  new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(`the Worker failed: ${message}`));
  });
