const { appendFileSync } = require('node:fs');

module.exports = (entry) => appendFileSync(process.env.JOURNAL ?? 'journal', `${entry} `);
