import { expect, test, user } from './fixtures';
import { TasksPage } from './pages/tasks-page';

test('signs in with valid credentials', async ({ page, loginPage }) => {
  await loginPage.signIn(user.email, user.password);
  await expect(new TasksPage(page).heading).toBeVisible();
});

test('shows an error for a wrong password', async ({ loginPage }) => {
  await loginPage.signIn(user.email, 'not-the-password');
  await expect(loginPage.error).toHaveText('Wrong email or password');
});

test('redirects a signed-out visitor to the login page', async ({ page }) => {
  await page.goto('/tasks');
  await expect(page).toHaveURL('/login');
});
