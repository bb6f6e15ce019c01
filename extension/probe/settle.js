// Tells the engine when a page has caught up with its input.

/**
 * Resolves once the page has drawn its next frame and run the tasks queued by then.
 * @returns {Promise<void>}
 */
function nextFrame() {
  return new Promise((resolve) => {
    // A frame that is off screen, or a page whose rendering is blocked, draws nothing.
    const undrawn = setTimeout(resolve, 250);
    requestAnimationFrame(() => {
      clearTimeout(undrawn);
      setTimeout(resolve);
    });
  });
}

/** Whether the part of the document that has arrived shows anything. */
function showsContent() {
  return Boolean(document.body?.innerText.trim() || document.querySelector("input, button, img"));
}
