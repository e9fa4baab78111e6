module.exports = {
  timeout: 15_000,
  expect: { timeout: 3000 },
  workers: 4,
  fullyParallel: true,
  use: { launchOptions: { executablePath: process.env.CHROMIUM, args: ['--disable-background-networking'] } },
  projects: ['healthy', 'broken'].map((name) => ({ name, use: { baseURL: `${process.env.ORIGIN}/${name}/` } })),
};
