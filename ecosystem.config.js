/** `pm2 start ecosystem.config.js`. The home folder is INFOSCRAPER_HOME, or else this one. */
export const apps = [
  {
    name: "infoscraper",
    script: `${import.meta.dirname}/dist/cli/main.js`,
    args: ["start"],
    exec_mode: "fork",
    instances: 1,
    wait_ready: true,
    listen_timeout: 30_000,
    kill_timeout: 10_000,
    exp_backoff_restart_delay: 1000,
    // glibc keeps a memory pool for every thread that ever ran; with one, an idle daemon is an eighth smaller.
    env: { MALLOC_ARENA_MAX: "1" },
  },
];
