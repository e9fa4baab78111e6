const { test } = require('@playwright/test');

test('signs out', () => require('../support/journal')('teardown'));
