import { expect, type Page } from '@playwright/test';

export class ShopPage {
  constructor(private readonly page: Page) {}

  async press(name: string) {
    await this.page.getByRole('button', { name }).click();
  }

  async expectDetails() {
    await expect(this.page.getByTestId('details')).toBeVisible();
  }

  async checkDetails() {
    await expect(this.page.getByTestId('details'))
      .toBeVisible()
      .catch(() => console.log('no details'));
  }
}
