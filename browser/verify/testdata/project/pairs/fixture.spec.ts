import { expect, test } from '../support/fixtures';

// want passed V3 V4
test('follows the shop', async ({ shopper }) => {
  await shopper.getByRole('button', { name: 'Follow' }).click();
  await expect.poll(async () => (await shopper.request.get('/api/saved')).json()).toContain('/api/follows');
});

// want failed V4 #22
test('follows the shop, in vain', async ({ shopper }) => {
  await shopper.getByRole('button', { name: 'Follow' }).click();
  await expect(shopper.getByRole('button', { name: 'Follow' })).toHaveAttribute('aria-pressed', 'true');
});
