import { defineConfig } from 'cypress';

export default defineConfig({
  e2e: { baseUrl: `http://127.0.0.1:${process.env.PORT ?? 4310}` },
  env: { password: process.env.DEMO_PASSWORD ?? 'demo' },
});
