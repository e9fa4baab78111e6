// Uses the pages that browser_test.go writes.
const assert = require('node:assert/strict');
const { join } = require('node:path');
const { after, afterEach, before, test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { chromium, expect: impatientExpect } = require('@playwright/test');

const patience = 60_000; // only a failure waits this long
const expect = impatientExpect.configure({ timeout: patience });
const problems = [];
let browser, page;

before(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  page = await browser.newPage();
  page.setDefaultTimeout(patience);
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => problems.push(message.text()));
  page.on('request', (request) => request.isNavigationRequest() || request.url().startsWith('data:') || problems.push(request.url()));
});
after(() => browser.close());
afterEach(() => assert.deepEqual(problems.splice(0), []));

async function open(name, width = 1280) {
  await page.goto('about:blank');
  await page.setViewportSize({ width, height: 720 });
  await page.goto(pathToFileURL(join(process.env.PAGES, `${name}.html`)).href);
}

const titles = () => page.locator('.entry > summary .title');

test('10,000 findings: the first screen has the worst file and ten mends, and the list is drawn in parts', async () => {
  await open('large');
  await expect(page.locator('[role=status]')).toHaveText('6,300 tests, 10,081 findings');
  await expect(page.locator('.place').first()).toContainText('7 of 10');
  await expect(page.locator('.mend').nth(9)).toBeInViewport({ ratio: 1 });
  await expect(titles()).toHaveCount(50);
  await page.locator('.results .more').press('Enter');
  await expect(page.locator('.entry > summary').nth(50)).toBeFocused();

  await page.locator('.mend').first().click();
  await expect(page.locator('[role=status]')).toHaveText('630 tests, 1 finding at e2e/pages/home.ts:7');
  await page.goBack();
  await page.locator('.tab', { hasText: 'Folders' }).click();
  await page.locator('.place', { hasText: 'area1/' }).click();
  await expect(page.locator('[role=status]')).toContainText('2,100 tests');
});

test('filters and the open test are kept in the URL, and work by keyboard', async () => {
  await open('small');
  await expect(page.locator('h1')).toHaveText('2 of 4 tests can pass while their feature is broken');
  await expect(titles()).toHaveText(['shows the welcome message', 'logs out', 'sorts by name']);
  await page.keyboard.press('/');
  await page.keyboard.type('BANNER logs');
  await page.getByRole('button', { name: 'P0', exact: true }).press('Space');
  await page.keyboard.press('j');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/test=/);
  await page.reload();
  await expect(titles()).toHaveText(['logs out']);
  await expect(page.getByLabel('Search')).toHaveValue('BANNER logs');

  await expect(page.locator('.step.P0 code')).toHaveText('if banner.isVisible():');
  await expect(page.locator('.step.skipped code')).toHaveText(['banner.hover()', "expect(banner).toHaveText('Bye')"]);
  await expect(page.locator('.line.chosen')).toContainText('this.banner.isVisible()');
  await expect(page.locator('.line.skipped').last()).toContainText('</script><img');
  await page.locator('.step').first().press('Enter');
  await expect(page.locator('.line.chosen')).toContainText('home.checkBanner()');

  await page.getByText('Clear filters').click();
  await page.getByLabel('Pattern').selectOption('#4f');
  await titles().click();
  await expect(page.locator('ins')).toHaveText('+ await expect(hello).toBeVisible();');
});

test('owners, the baseline and what has been mended', async () => {
  await open('small');
  await page.locator('.tab', { hasText: 'Owners' }).click();
  await page.locator('.place', { hasText: '@acme/login' }).click();
  await expect(page.getByLabel('Owner', { exact: true })).toHaveValue('@acme/login');
  await page.locator('.figure', { hasText: 'in baseline' }).click();
  await expect(titles()).toHaveText(['is known']);
  await page.locator('.mend', { hasText: 'baseline' }).click();
  await expect(page).toHaveURL(/show=baseline/);
  await expect(titles()).toHaveText(['is known']);
  await expect(page.locator('.gone')).toHaveText('P1Fixed sleepold.spec.ts');
});

test("users' text stays text, also at a phone's width and in the dark", async () => {
  await open('markup', 360);
  await titles().first().click();
  await expect(titles().first()).toHaveText(`</script><img src=x onerror="document.title='ran'"><!-- \\u202e`);
  await expect(page.locator('.alert')).toContainText('Not reviewed');
  await expect(page.locator('img')).toHaveCount(0);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(15, 18, 22)');
});

test('faults come with their screenshots', async () => {
  await open('faults');
  await expect(page.locator('h1')).toHaveText('1 of 2 tests tried noticed that their feature broke');
  await expect(page.locator('.place')).toHaveAccessibleName('tests/login.spec.ts: 1 of 2 tests failed');
  await titles().first().click();
  await expect(page.locator('.fault')).toContainText('missedThe click is left out.');
  await expect(page.getByAltText('no click: the test stayed green')).toHaveJSProperty('naturalWidth', 3);
  await page.getByLabel('Show', { exact: true }).selectOption('passed');
  await expect(titles()).toHaveText(['is sound']);
});

test('a healed test shows its own repair, and no longer counts as false-green', async () => {
  await open('repairs');
  await expect(page.locator('h1')).toHaveText('1 of 2 tests can be healed; 1 regression in the app');
  await expect(page.locator('.mend').first()).toContainText('1 false-green');
  await titles().getByText('logs out').click();
  await expect(page.locator('.entry del')).toHaveText(['- itsOwn()']);
  await expect(page.locator('.notes del')).toHaveCount(2);
});

test('no finding is not taken for proof', async () => {
  await open('empty');
  await expect(page.locator('.results')).toContainText('does not show that each test can fail');
});
