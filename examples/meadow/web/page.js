// @ts-check

/**
 * The address's query as command-line flags: `?preset=wheat&gust` is `--preset=wheat --gust`.
 * @returns {string[]}
 */
export function flags() {
  const query = [...new URLSearchParams(location.search)];
  return query.map(([name, value]) => (value ? `--${name}=${value}` : `--${name}`));
}

/**
 * @param {string} state "running", "finished" or "failed"
 * @param {string} message what to show in place of the demo, if anything
 * @returns {void}
 */
export function announce(state, message) {
  document.body.dataset.state = state;
  /** @type {HTMLElement} */ (document.getElementById("message")).textContent = message;
}
