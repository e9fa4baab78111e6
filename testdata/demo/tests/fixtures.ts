import { test as base, expect } from '@playwright/test';
import { LoginPage } from './pages/login-page';
import { TasksPage } from './pages/tasks-page';

export const user = { email: 'ada@example.test', password: process.env.DEMO_PASSWORD ?? 'demo' };

export const test = base.extend<{ loginPage: LoginPage; tasksPage: TasksPage }>({
  loginPage: async ({ page }, use) => {
    const loginPage = new LoginPage(page);
    await loginPage.open();
    await use(loginPage);
  },

  // Signed in, with the list loaded.
  tasksPage: async ({ page, loginPage }, use) => {
    await loginPage.signIn(user.email, user.password);
    const tasksPage = new TasksPage(page);
    await expect(tasksPage.titles).toHaveCount(3);
    await use(tasksPage);
  },
});

export { expect };
