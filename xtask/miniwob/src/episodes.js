// Follows MiniWoB++'s core.js: seeds each problem, lengthens the episode, and records its reward.
{
  const { core } = window;
  const { startEpisodeReal, endEpisode } = core;
  let seed = Number(core.QueryString.seed);
  // Many pages set a limit of their own.
  Object.defineProperty(core, "EPISODE_MAX_TIME", { get: () => 600_000, set: () => {} });
  core.startEpisodeReal = () => {
    Math.seedrandom(String(seed++));
    startEpisodeReal();
  };
  core.endEpisode = (...outcome) => {
    const isUnderWay = core.EP_TIMER !== null;
    endEpisode(...outcome);
    if (isUnderWay) window.record(window.WOB_RAW_REWARD_GLOBAL);
  };
}
