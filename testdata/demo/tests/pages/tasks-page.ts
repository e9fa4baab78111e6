import { expect, type Locator, type Page } from '@playwright/test';

export class TasksPage {
  readonly heading: Locator;
  readonly titles: Locator;
  readonly summary: Locator;

  constructor(private readonly page: Page) {
    this.heading = page.getByRole('heading', { name: 'Your tasks', exact: true });
    this.titles = page.getByTestId('task-title');
    this.summary = page.getByRole('status');
  }

  starButton(title: string) {
    return this.page.getByRole('listitem').filter({ hasText: title }).getByRole('button', { name: 'Star' });
  }

  async add(title: string) {
    await this.page.getByLabel('New task', { exact: true }).fill(title);
    await this.page.getByRole('button', { name: 'Add task', exact: true }).click();
  }

  async search(text: string) {
    await this.page.getByLabel('Search tasks', { exact: true }).fill(text);
  }

  async expectListed(title: string) {
    await expect(this.titles.filter({ hasText: title })).toBeVisible();
  }
}
