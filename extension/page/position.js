// Runs in the page's own world, in a block of its own.

/**
 * Makes `navigator.geolocation` give this position, or with null be the browser's again.
 * @type {(position: { latitude: number, longitude: number } | null) => void}
 */
const standInPosition = (position) => {
  const key = Symbol.for("tabwire:position");
  const { geolocation, permissions } = /** @type {any} */ (navigator);
  /** @type {Map<number, (reading: object) => void>} */
  const watchers = geolocation[key] ?? new Map();
  if (!position) {
    for (const name of [key, "getCurrentPosition", "watchPosition", "clearWatch"]) delete geolocation[name];
    delete permissions.query;
    return;
  }
  const coords = { ...position, accuracy: 10, altitude: null, altitudeAccuracy: null, heading: null, speed: null };
  /** @param {(reading: object) => void} listener */
  const report = (listener) => void setTimeout(listener, 0, { coords, timestamp: Date.now() });
  Object.assign(geolocation, {
    [key]: watchers,
    getCurrentPosition: report,
    /** @param {(reading: object) => void} listener */
    watchPosition(listener) {
      const id = Math.max(0, ...watchers.keys()) + 1;
      watchers.set(id, listener);
      report(listener);
      return id;
    },
    clearWatch: (/** @type {number} */ id) => void watchers.delete(id),
  });
  permissions.query = async (/** @type {PermissionDescriptor} */ asked) => {
    const status = await Permissions.prototype.query.call(permissions, asked);
    return asked.name === "geolocation" ? Object.defineProperty(status, "state", { value: "granted" }) : status;
  };
  watchers.forEach(report);
};
