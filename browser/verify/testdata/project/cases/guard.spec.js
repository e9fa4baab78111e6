const { expect, test } = require('@playwright/test');

const elsewhere = process.env.ELSEWHERE;

test('writes to another host in every way', async ({ page, context, request }) => {
  await context.unrouteAll();
  await page.route('**/continued', (route) => route.continue());
  await page.route('**/rerouted', (route) => route.continue({ url: `${elsewhere}/rerouted` }));
  await page.goto('/');
  const send = (url, method) => page.evaluate(([url, method]) => fetch(url, { method, mode: 'no-cors' }), [url, method]);
  await Promise.allSettled([
    send(`${elsewhere}/read`, 'GET'),
    send(`${elsewhere}/page`, 'POST'),
    send(`${elsewhere}/continued`, 'POST'),
    send('/rerouted', 'POST'),
    request.delete(`${elsewhere}/api`),
    fetch(`${elsewhere}/node`, { method: 'PUT' }),
    page.evaluate(async (url) => {
      const socket = new WebSocket(url);
      await new Promise((resolve) => (socket.onopen = resolve));
      socket.send('message');
      socket.close();
      await new Promise((resolve) => (socket.onclose = resolve));
    }, `${elsewhere.replace('http', 'ws')}/socket`),
  ]);
  await expect(page).toHaveTitle('Shop');
});

test('shows a shop that is elsewhere', async ({ page }) => {
  await page.goto(`${elsewhere}/shop`);
  await page.evaluate(() => fetch('/visit', { method: 'POST' }));
  await expect(page).toHaveURL(/shop/);
});
