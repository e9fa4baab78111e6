// Turns the project's config into that of one run. One run holds the app up, and the others only run tests against it.
const { settings } = require('./session.cjs');

/** @typedef {Record<string, any>} Config Playwright's, or one of its projects */

const nothing = /(?!)/;

/**
 * @param {Config} config
 * @returns {Config[]}
 */
function projectsOf(config) {
  return (config.projects ?? [{}]).map((/** @type {Config} */ project) => ({ ...project, name: project.name ?? config.name ?? '' }));
}

/**
 * Adds a project whose only test waits, after all that the chosen projects need has started.
 * @param {Config} config
 */
function forHolding(config) {
  const chosen = projectsOf(config).filter(({ name }) => Object.hasOwn(settings.titles, name));
  const servers = chosen.flatMap(({ webServer }) => webServer ?? []);
  const hold = {
    name: 'e2e-review-hold',
    testDir: __dirname,
    testMatch: 'hold.cjs',
    testIgnore: [],
    grep: /./,
    grepInvert: nothing,
    timeout: 0,
    dependencies: [...new Set(chosen.flatMap(({ dependencies }) => dependencies ?? []))],
    ...(servers.length > 0 && { webServer: [...new Set(servers)] }),
  };
  return { ...config, projects: [...projectsOf(config), hold] };
}

/**
 * Leaves only the chosen tests, and starts nothing for them.
 * @param {Config} config
 */
function forTests({ webServer, globalSetup, globalTeardown, ...config }) {
  const projects = projectsOf(config).map(({ webServer, dependencies, teardown, ...project }) => {
    const titles = Object.hasOwn(settings.titles, project.name) ? settings.titles[project.name] : [];
    return { ...project, grep: [nothing, ...titles.map((title) => new RegExp(title))] };
  });
  return { ...config, projects };
}

/** @param {Config} project */
const withoutRecordings = (project) => ({ ...project, use: { ...project.use, video: 'off', screenshot: 'off' } });

/** @param {Config} config */
function adapt(config) {
  /** @type {Config} */
  const { projects, shard, ...adapted } = settings.hold ? forHolding(config) : forTests(config);
  return { ...adapted, projects: projects.map(withoutRecordings), forbidOnly: false, globalTimeout: 0 };
}

module.exports = { adapt };
